import { createSignal } from "solid-js";
import { expect, onTestFinished, test, vi } from "vitest";
import { ask } from "../../ui/bridge/engine";
import { createGlobalSearch } from "../../ui/features/search/results";
import { dismissError, errors } from "../../ui/state/errors";
import { navigate, navigateBack, route } from "../../ui/state/navigation";
import { setPreference } from "../../ui/state/preferences";
import { createQuery } from "../../ui/state/query";
import { forgetSessions, newestFirst, updateSessions } from "../../ui/state/sessions";
import { deferred, fakeEngine, idle, mount, session } from "./support";

function listSessions(...fields: Parameters<typeof session>[0][]) {
  const listed = fields.map(session);
  updateSessions(listed);
  onTestFinished(() => forgetSessions(listed.map(({ id }) => id)));
}

test("commands whose order matters wait for the one before, even if that fails", async () => {
  const first = deferred();
  const received = fakeEngine({ view: () => first.promise.then(() => Promise.reject("No.")), page: () => undefined });
  const replies = Promise.allSettled([
    ask({ type: "view", session: null, around: null }),
    ask({ type: "page", direction: "later" }),
  ]);
  await idle();
  expect(received).toHaveLength(1);
  first.resolve();
  expect(await replies).toMatchObject([{ status: "rejected" }, { status: "fulfilled" }]);
});

test("a burst of changes to a preference costs two writes, and the last value wins", async () => {
  const received = fakeEngine();
  for (const zoom of [1.1, 1.25, 1.5]) setPreference("zoom", zoom);
  await idle();
  expect(received).toMatchObject([{ value: 1.1 }, { value: 1.5 }]);
});

test("a preference that cannot be stored is reported once, and retried until it is", async () => {
  let failures = 2;
  const received = fakeEngine({ setPreference: () => (failures-- > 0 ? Promise.reject("No room.") : undefined) });
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  setPreference("lastAgent", "Scripted");
  await vi.advanceTimersByTimeAsync(0);
  expect(errors()).toEqual(["No room."]);
  dismissError("No room.");
  await vi.runAllTimersAsync();
  expect([received.length, errors()]).toEqual([3, []]);
});

test("a query skips outdated parameters, and keeps its value when a reload fails", async () => {
  const [params, setParams] = createSignal("a");
  const load = vi.fn(async (given: string) => (given === "bad" ? Promise.reject("No.") : given));
  const query = mount(() => createQuery({ topics: [], params, load }));
  setParams("b");
  setParams("c");
  await idle();
  expect([load.mock.calls.flat(), query.value()]).toEqual([["a", "c"], "c"]);
  setParams("bad");
  await idle();
  expect([query.value(), query.failure()]).toEqual(["c", "No."]);
});

test("Back skips deleted sessions, and does not repeat a route's one-time effects", () => {
  fakeEngine();
  navigate({ page: "session", id: "kept", pane: "changes" });
  navigate({ page: "session", id: "deleted" });
  navigate({ page: "settings" });
  navigate({ page: "settings" });
  navigateBack((id) => id === "kept");
  expect(route()).toEqual({ page: "session", id: "kept" });
});

test("sessions are listed newest first, and deleting the open one leaves it", () => {
  fakeEngine();
  listSessions({ id: "old" }, { id: "new", updatedAt: "2027-01-02T00:00:00Z" });
  expect(newestFirst().map(({ id }) => id)).toEqual(["new", "old"]);
  navigate({ page: "session", id: "old" });
  forgetSessions(["old"]);
  expect(route()).toEqual({ page: "new" });
});

test("a search matches words in any order, and adds the messages last", async () => {
  fakeEngine({
    search: ({ filter }) =>
      filter?.calls ? [] : [{ session: "pump", item: "i1", position: 1, before: "", matched: "pump", after: "" }],
  });
  listSessions({ id: "pump", title: "Fix the Pump" }, { title: "Pump to fix", archived: true }, { title: "Valves" });
  const [text, setText] = createSignal("");
  const commands = () => [{ name: "Fix pumps", Icon: () => null, run: () => undefined }];
  const search = mount(() => createGlobalSearch(text, commands, () => ({})));
  const shown = () => search.results().map(({ group, name }) => `${group}: ${name}`);
  expect(shown()).toEqual(["Sessions: Fix the Pump", "Sessions: Valves", "Commands: Fix pumps"]);

  setText("pump fix");
  const atOnce = ["Sessions: Fix the Pump", "Sessions: Pump to fix", "Commands: Fix pumps"];
  expect([shown(), search.loaded()]).toEqual([atOnce, false]);
  await idle();
  expect([shown(), search.loaded()]).toEqual([[...atOnce, "Messages: Fix the Pump"], true]);
});
