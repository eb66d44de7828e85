import { createSignal } from "solid-js";
import { NoResponseError } from "../state/jfyi/query";
import type { Rest } from "../state/jfyi/rest";

const STORAGE_KEY = "jfyi-token";

const SIGN_IN_ERRORS: Record<number, string> = {
  401: "JFYI did not accept the token. It may have expired, been revoked or be for another data folder. Make a new one.",
  403: "That token is an agent's, and the dashboard needs an owner's. Make one with --scope owner.",
};

const [token, setToken] = createSignal(sessionStorage.getItem(STORAGE_KEY));
/** Why the user was signed out. */
const [signInError, setSignInError] = createSignal<string>();

export { signInError, token };

export function signIn(given: string) {
  // An HTTP header can carry only printable ASCII.
  if (!/^[!-~]+$/.test(given)) return signOut("That is not a token. Paste the one line that the command prints.");
  sessionStorage.setItem(STORAGE_KEY, given);
  setSignInError(undefined);
  setToken(given);
}

export function signOut(reason?: string) {
  sessionStorage.removeItem(STORAGE_KEY);
  setSignInError(reason);
  setToken(null);
}

/** Removes the token from the address, so that it is not bookmarked or shared with it. */
export function signInFromUrl() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given === null) return;
  history.replaceState(null, "", location.pathname + location.search);
  signIn(given);
}

export function httpTransport(bearer: string): Rest {
  return async (method, path, body, signal) => {
    const headers = { Authorization: `Bearer ${bearer}`, "Content-Type": "application/json" };
    const unreachable = (cause: unknown) => {
      throw new NoResponseError("JFYI does not answer. Check that jfyi serve is still running.", { cause });
    };
    const response = await fetch(path, {
      method,
      headers,
      body: JSON.stringify(body),
      cache: "no-store",
      signal,
    }).catch(unreachable);
    const refused = SIGN_IN_ERRORS[response.status];
    // A late reply to a request with an earlier token must not sign the current one out.
    if (refused && bearer === token()) signOut(refused);
    const text = await response.text().catch(unreachable);
    const isJson = response.headers.get("Content-Type")?.includes("json");
    return { status: response.status, body: isJson ? JSON.parse(text) : text };
  };
}
