import type { JsonValue } from "../bridge/model";
import { refreshWatches } from "./watch";

type Method = "GET" | "POST" | "PUT" | "DELETE";

/** Carries a request to JFYI's REST API: over IPC in the window, over HTTP in a browser. */
export type Rest = (method: Method, path: string, body?: JsonValue) => Promise<{ status: number; body: unknown }>;

/** The body of the reply from a route under `/api`. A refusal is thrown, in JFYI's words. */
export async function call<Reply>(rest: Rest, method: Method, route: string, fields?: JsonValue): Promise<Reply> {
  const { status, body } = await rest(method, `/api${route}`, fields);
  if (status < 400) return body as Reply;
  const detail = body instanceof Object && "detail" in body ? body.detail : `JFYI answered with status ${status}.`;
  throw new Error(typeof detail === "string" ? detail : JSON.stringify(detail));
}

/** A call that changes something. When it returns, everything on the screen shows the change. */
export async function change<Reply>(...request: Parameters<typeof call>): Promise<Reply> {
  const reply = await call<Reply>(...request);
  await refreshWatches();
  return reply;
}
