import { createSignal } from "solid-js";
import { NoAnswer } from "../state/jfyi/query";
import type { Rest } from "../state/jfyi/rest";

const STORED = "jfyi-token";

const REFUSALS: Record<number, string> = {
  401: "JFYI did not accept the token. It may have expired, been revoked or be for another data folder. Make a new one.",
  403: "That token is an agent's, and the dashboard needs an owner's. Make one with --scope owner.",
};

const [token, setToken] = createSignal(sessionStorage.getItem(STORED));
/** Why the last token was dropped. */
const [refusal, setRefusal] = createSignal<string>();

export { refusal, token };

export function signIn(given: string) {
  // Anything else could not be sent in a header.
  if (!/^[!-~]+$/.test(given)) return signOut("That is not a token. Paste the one line that the command prints.");
  sessionStorage.setItem(STORED, given);
  setRefusal(undefined);
  setToken(given);
}

export function signOut(reason?: string) {
  sessionStorage.removeItem(STORED);
  setRefusal(reason);
  setToken(null);
}

/** Removes the token from the address, so that it is not bookmarked or shared with it. */
export function takeTokenFromAddress() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given === null) return;
  history.replaceState(null, "", location.pathname + location.search);
  signIn(given);
}

export function restWith(bearer: string): Rest {
  return async (method, path, body, signal) => {
    const headers = { Authorization: `Bearer ${bearer}`, "Content-Type": "application/json" };
    const gone = (cause: unknown) => {
      throw new NoAnswer("JFYI does not answer. Check that jfyi serve is still running.", { cause });
    };
    const response = await fetch(path, {
      method,
      headers,
      body: JSON.stringify(body),
      cache: "no-store",
      signal,
    }).catch(gone);
    const refused = REFUSALS[response.status];
    // A late answer to an earlier token says nothing about this one.
    if (refused && bearer === token()) signOut(refused);
    const text = await response.text().catch(gone);
    const isJson = response.headers.get("Content-Type")?.includes("json");
    return { status: response.status, body: isJson ? JSON.parse(text) : text };
  };
}
