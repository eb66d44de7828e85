import { createSignal } from "solid-js";
import type { JsonValue } from "../../bridge/model";
import { MINUTE, SECOND } from "../../kit/time";
import { NoAnswer, refreshWatches } from "./query";

type Method = "GET" | "POST" | "PUT" | "DELETE";

/** Carries a request to JFYI's REST API: over IPC in the window, over HTTP in a browser. */
export type Rest = (
  method: Method,
  path: string,
  body?: JsonValue,
  signal?: AbortSignal,
) => Promise<{ status: number; body: unknown }>;

const SLOW_AFTER = SECOND;
const READ_LIMIT = 8 * SECOND;
const WRITE_LIMIT = 30 * SECOND;
/** The time limit of a request that goes through the whole database. */
export const BULK_LIMIT = 10 * MINUTE;

const FIELDS = new Map(Object.entries({ text: "Text", category: "Category", project_id: "Project", name: "Name" }));

const [slowCalls, setSlowCalls] = createSignal(0);

/** Whether a request is taking long enough for the user to notice. */
export const isWaiting = () => slowCalls() > 0;

/** The body of the reply from a route under `/api`. A refusal is thrown, in JFYI's words. */
export async function call<Reply>(
  rest: Rest,
  method: Method,
  route: string,
  fields?: JsonValue,
  limit = method === "GET" ? READ_LIMIT : WRITE_LIMIT,
): Promise<Reply> {
  const abandon = new AbortController();
  const { status, body } = await within(limit, rest(method, `/api${route}`, fields, abandon.signal), () => {
    // The request's own failure must not come before this one.
    setTimeout(() => abandon.abort());
    const doubt = method === "GET" ? "" : " It may still make the change, so look before you try again.";
    return new NoAnswer(`JFYI did not answer within ${limit / SECOND} seconds.${doubt}`);
  });
  if (status < 400) return body as Reply;
  const detail = body instanceof Object && "detail" in body ? body.detail : `JFYI answered with status ${status}.`;
  throw new Error(typeof detail === "string" ? inPlainWords(detail) : JSON.stringify(detail));
}

/** JFYI begins a refusal with the field's name in its API, which the forms do not use. */
const inPlainWords = (detail: string) =>
  detail.replace(/^`(\w+)`/, (quoted, field: string) => FIELDS.get(field) ?? quoted);

function within<Value>(limit: number, answer: Promise<Value>, giveUp: () => Error): Promise<Value> {
  let slow = false;
  const notice = setTimeout(() => {
    slow = true;
    setSlowCalls((count) => count + 1);
  }, SLOW_AFTER);
  let deadline: ReturnType<typeof setTimeout>;
  const silence = new Promise<never>((_, reject) => {
    deadline = setTimeout(() => reject(giveUp()), limit);
  });
  return Promise.race([answer, silence]).finally(() => {
    clearTimeout(notice);
    clearTimeout(deadline);
    if (slow) setSlowCalls((count) => count - 1);
  });
}

/** A call that changes something. When it returns, everything on the screen shows the change. */
export async function change<Reply>(...request: Parameters<typeof call>): Promise<Reply> {
  const reply = await call<Reply>(...request).catch((refusal) => {
    // The cause may be a change elsewhere, which the screen should then show.
    void refreshWatches();
    throw refusal;
  });
  await refreshWatches();
  return reply;
}
