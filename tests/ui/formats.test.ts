import { expect, onTestFinished, test, vi } from "vitest";
import { route, syncRouteFromUrl } from "../../ui/dashboard/address";
import { percent } from "../../ui/features/insights/figures";
import { linesOf } from "../../ui/features/preview/lines";
import { shortcutOf } from "../../ui/kit/keys";
import { fileNames } from "../../ui/kit/paths";
import { ago, daysAgo, elapsed } from "../../ui/kit/time";
import { block } from "./support";

const NOW = Date.parse("2027-03-10T12:00:00");

test.each([
  ["2027-03-10T12:05:00", "now"],
  ["2027-03-10T11:00:01", "59 min ago"],
  ["2027-03-09T12:00:01", "23 h ago"],
  ["2027-03-01T12:00:00", "Mar 1"],
  ["2026-03-01T12:00:00", "Mar 1, 2026"],
])("%s is %s", (time, text) => expect(ago(time, NOW)).toBe(text));

test("elapsed time is never negative", () => {
  const times = ["12:00:05", "11:59:01", "11:58:55"];
  expect(times.map((time) => elapsed(`2027-03-10T${time}`, NOW))).toEqual(["0 s", "59 s", "1 min 5 s"]);
});

test("a day of 23 hours is still a day", () => {
  vi.stubEnv("TZ", "Europe/Berlin");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(new Date("2027-03-29T00:00:00").getTimezoneOffset()).toBe(-120);
  expect(daysAgo("2027-03-28T23:59:00", Date.parse("2027-03-29T00:01:00"))).toBe(1);
});

test("a percentage is 0 or 100 only if that is exact", () => {
  expect([0, 1, 999, 1000].map((part) => percent(part, 1000))).toEqual(["0%", "<1%", ">99%", "100%"]);
  expect(percent(0, 0)).toBe("No data");
});

test("files beyond the listed ones are counted", () => {
  expect(fileNames(["src/a.rs", "b.rs"], 1202)).toBe("a.rs, b.rs and 1,200 more");
});

test("a coloured span that covers two lines colours both", () => {
  expect(linesOf([block('<pre class="code"><span class="c">/* a\nb */</span>\n</pre>')])).toEqual([
    [{ text: "/* a", colour: "c" }],
    [{ text: "b */", colour: "c" }],
  ]);
});

test.each([
  [{ key: "k" }, "k"],
  [{ key: "=" }, "+"],
  [{ key: "/", shiftKey: true }, "/"],
  [{ key: "K", shiftKey: true }, undefined],
  [{ key: "k", altKey: true }, undefined],
])("Ctrl with %j is the shortcut %s", (keys, shortcut) => {
  expect(shortcutOf(new KeyboardEvent("keydown", { ctrlKey: true, metaKey: true, ...keys }))).toBe(shortcut);
});

test.each([
  ["#/profile/notes/promoted", { page: "profile", view: { tab: "notes", promoted: true } }],
  ["#/profile/constructor", { page: "profile", view: { tab: "rules", promoted: false } }],
  ["#/insights?days=7&page=2&session=a%2Fb", { page: "insights", view: { days: 7, page: 2, session: "a/b" } }],
  ["#/insights?days=8&page=1e99", { page: "insights", view: {} }],
])("the dashboard's address %s", (hash, expected) => {
  location.hash = hash;
  syncRouteFromUrl();
  expect(route()).toEqual(expected);
});
