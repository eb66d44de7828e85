import { type Open, SignedOut } from "./connection";

const KEY = "frond-key";
const OPEN_WITHIN_MS = 15_000;
const REFUSED = [401, 429];

const post = (path: string, body: string, type = "text/plain") =>
  fetch(path, { method: "POST", body, headers: { "content-type": type }, signal: AbortSignal.timeout(OPEN_WITHIN_MS) });

const secretIn = (link: string) => /#sign-in=(\w+)/.exec(link)?.[1];

/** Trades a sign-in link for this browser's cookie and key. */
export async function signIn(link: string) {
  const secret = secretIn(link);
  if (!secret) throw new Error("That is not a sign-in link. One ends in #sign-in= and a long code.");
  const response = await post("/sign-in", JSON.stringify({ link: secret, name: deviceName() }), "application/json");
  if (!response.ok) throw new Error(await response.text());
  localStorage.setItem(KEY, await response.text());
}

/** The link's secret leaves the address at once, so that it is in no history or bookmark. */
async function useLinkInAddress(): Promise<Error | undefined> {
  const link = location.href;
  if (!secretIn(link)) return undefined;
  history.replaceState(null, "", location.pathname + location.search);
  return signIn(link).then(
    () => undefined,
    (cause: Error) => cause,
  );
}

function deviceName(): string {
  const find = (names: Record<string, string>) =>
    Object.entries(names).find(([sign]) => navigator.userAgent.includes(sign))?.[1];
  const browser = find({
    Edg: "Edge",
    Firefox: "Firefox",
    FxiOS: "Firefox",
    Chrom: "Chrome",
    CriOS: "Chrome",
    Safari: "Safari",
  });
  const system = find({
    iPhone: "iPhone",
    iPad: "iPad",
    Android: "Android",
    Mac: "Mac",
    Windows: "Windows",
    Linux: "Linux",
  });
  return [browser ?? "A browser", system].filter(Boolean).join(" on ");
}

export const openWebSocket: Open = async (onMessage, onClose) => {
  const refusal = await useLinkInAddress();
  const key = localStorage.getItem(KEY);
  const signedOut = new SignedOut(refusal?.message ?? (key ? "This browser has been signed out." : ""));
  if (!key) throw signedOut;

  const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/socket`, ["frond", key]);
  const isOpen = await new Promise<boolean>((resolve) => {
    socket.onopen = () => resolve(true);
    socket.onclose = () => resolve(false);
    setTimeout(resolve, OPEN_WITHIN_MS, false);
  });
  if (!isOpen) {
    socket.close();
    const answer = await post("/signed-in", key).catch(() => undefined);
    if (answer && REFUSED.includes(answer.status)) throw signedOut;
    throw new Error(answer?.ok ? "Its WebSocket was refused." : answer?.status === 403 ? await answer.text() : "");
  }
  socket.onmessage = ({ data }) => onMessage(data);
  socket.onclose = () => onClose();
  return { send: (text) => socket.send(text), close: () => socket.close(), isSending: () => socket.bufferedAmount > 0 };
};
