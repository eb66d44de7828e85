import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { messageOf } from "../../ui/kit/failure";
import { connectionError, createJfyiQuery, invalidateJfyiQueries } from "../../ui/state/jfyi/query";
import { call, change, isSlow, type Rest, setTransport } from "../../ui/state/jfyi/rest";
import { mount } from "./support";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers().restoreAllMocks());

const pass = (seconds: number) => vi.advanceTimersByTimeAsync(1000 * seconds);

/** A query whose value is the number of times that it has loaded. */
function counter(options?: Parameters<typeof createJfyiQuery<number>>[1]) {
  let loads = 0;
  return mount(() => createJfyiQuery(async () => ++loads, options));
}

test("a query does not poll, and a burst of changes costs two requests", async () => {
  const query = counter();
  await pass(60);
  expect(query.value()).toBe(1);
  for (let count = 0; count < 5; count++) invalidateJfyiQueries();
  await pass(60);
  expect(query.value()).toBe(3);
});

test("a hidden page loads a change when it is shown again", async () => {
  const query = counter();
  const hidden = vi.spyOn(document, "hidden", "get").mockReturnValue(true);
  invalidateJfyiQueries();
  await pass(60);
  expect(query.value()).toBe(1);
  hidden.mockReturnValue(false);
  document.dispatchEvent(new Event("visibilitychange"));
  await pass(0);
  expect(query.value()).toBe(2);
});

test("a value is polled only while it is volatile", async () => {
  const query = counter({ volatile: (loads) => loads < 4 });
  await pass(60);
  expect(query.value()).toBe(4);
});

test("a request without a response is reported, and retried until there is one", async () => {
  const rest = vi
    .fn<Rest>()
    .mockReturnValueOnce(new Promise(() => {}))
    .mockResolvedValue({ status: 200, body: "Here" });
  setTransport(rest);
  const query = mount(() => createJfyiQuery(() => call("GET /settings")));
  await pass(2);
  expect(isSlow()).toBe(true);
  await pass(7);
  expect([connectionError(), isSlow()]).toEqual(["JFYI did not answer within 8 seconds.", false]);
  await pass(60);
  expect([query.value(), connectionError(), rest.mock.calls.length]).toEqual(["Here", undefined, 2]);
});

test("a write returns once the queries show it, and its error names the field as the form does", async () => {
  const query = counter();
  setTransport(async () => ({ status: 200, body: null }));
  await change("POST /profile/rules", { body: {} });
  expect(query.value()).toBe(2);
  setTransport(async () => ({ status: 422, body: { detail: "`project_id`: too long" } }));
  expect(await change("POST /profile/rules", { body: {} }).catch(messageOf)).toBe("Project: too long");
});

test("a route's values are escaped, and empty ones are left out of the query", async () => {
  const rest = vi.fn<Rest>().mockResolvedValue({ status: 200, body: null });
  setTransport(rest);
  await call("DELETE /sessions/{id}", { path: { id: "a/b?" } });
  await call("GET /sessions", { query: { search: "a&b", also: "", days: null } });
  expect(rest.mock.calls.map(([method, url]) => `${method} ${url}`)).toEqual([
    "DELETE /api/sessions/a%2Fb%3F",
    "GET /api/sessions?search=a%26b",
  ]);
});
