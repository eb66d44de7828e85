import { createSignal } from "solid-js";
import type { Routes } from "../../bridge/jfyi";
import type { JsonValue } from "../../bridge/model";
import { MINUTE, SECOND } from "../../kit/time";
import { NoResponseError, refreshJfyiQueries } from "./query";

type Method = "GET" | "POST" | "PUT" | "DELETE";

/** A method and a path under `/api`, such as `PUT /profile/rules/{id}`. */
type Route = keyof Routes;
type Input<Key extends Route> = Omit<Routes[Key], "reply">;
/** The input may be left out if nothing in it is required. */
type Inputs<Key extends Route> = object extends Input<Key> ? [Input<Key>?] : [Input<Key>];
type Values = Record<string, string | number | null | undefined>;

/** Carries a request to JFYI's REST API: over IPC in the window, over HTTP in a browser. */
export type Rest = (
  method: Method,
  path: string,
  body?: JsonValue,
  signal?: AbortSignal,
) => Promise<{ status: number; body: unknown }>;

const SLOW_AFTER = SECOND;
const READ_TIMEOUT = 8 * SECOND;
const WRITE_TIMEOUT = 30 * SECOND;
/** These routes go through the whole database. */
const BULK_ROUTES = new Set<Route>(["GET /export/all", "POST /import", "DELETE /excerpts", "DELETE /sessions/{id}"]);
const BULK_TIMEOUT = 10 * MINUTE;

let transport: Rest;

/** The window and the dashboard each call this before they show anything of JFYI. */
export function setTransport(rest: Rest) {
  transport = rest;
}

const [slowCalls, setSlowCalls] = createSignal(0);

/** Whether a request is taking long enough for the user to notice. */
export const isSlow = () => slowCalls() > 0;

/** Returns the response's body. An error status is thrown with JFYI's message. */
export async function call<Key extends Route>(route: Key, ...[input]: Inputs<Key>): Promise<Routes[Key]["reply"]> {
  const [method, template] = route.split(" ") as [Method, string];
  const { path = {}, query = {}, body: fields } = (input ?? {}) as { path?: Values; query?: Values; body?: JsonValue };
  const url = `/api${template.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(`${path[name]}`))}${queryString(query)}`;
  const timeout = BULK_ROUTES.has(route) ? BULK_TIMEOUT : method === "GET" ? READ_TIMEOUT : WRITE_TIMEOUT;
  const controller = new AbortController();
  const { status, body } = await withTimeout(timeout, transport(method, url, fields, controller.signal), () => {
    // Abort later, so that the caller sees the timeout and not the abort.
    setTimeout(() => controller.abort());
    const advice = method === "GET" ? "" : " It may still make the change, so look before you try again.";
    return new NoResponseError(`JFYI did not answer within ${timeout / SECOND} seconds.${advice}`);
  });
  if (status < 400) return body as Routes[Key]["reply"];
  const detail = body instanceof Object && "detail" in body ? body.detail : `JFYI answered with status ${status}.`;
  throw new Error(typeof detail === "string" ? detail : JSON.stringify(detail));
}

/** The query part of a URL, without the values that are empty or zero. */
export function queryString(values: Values): string {
  const given = Object.entries(values).flatMap(([name, value]) => (value ? [[name, `${value}`]] : []));
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

function withTimeout<Value>(timeout: number, answer: Promise<Value>, timeoutError: () => Error): Promise<Value> {
  let slow = false;
  const notice = setTimeout(() => {
    slow = true;
    setSlowCalls((count) => count + 1);
  }, SLOW_AFTER);
  let deadline: ReturnType<typeof setTimeout>;
  const timedOut = new Promise<never>((_, reject) => {
    deadline = setTimeout(() => reject(timeoutError()), timeout);
  });
  return Promise.race([answer, timedOut]).finally(() => {
    clearTimeout(notice);
    clearTimeout(deadline);
    if (slow) setSlowCalls((count) => count - 1);
  });
}

/** A call that writes. It reloads every query before it returns, so the screen already shows the change. */
export async function change<Key extends Route>(route: Key, ...input: Inputs<Key>) {
  const reply = await call(route, ...input).catch((refusal) => {
    // The cause may be a change elsewhere, which the screen should then show.
    void refreshJfyiQueries();
    throw refusal;
  });
  await refreshJfyiQueries();
  return reply;
}
