import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

const call = (sessionUpdate: string, fields: object) => ({ update: { sessionUpdate, toolCallId: "test", ...fields } });
const print = (data: string) => call("tool_call_update", { _meta: { terminal_output_delta: { data } } });
const passing = (count: number) => "test valve ... \x1b[32mok\x1b[0m\n".repeat(count);

/** Runs in the page. Whether the output is scrolled so that the element with this text is in sight. */
function isInSight(log: HTMLElement, text: string) {
  const output = log.querySelector(".ansi");
  const target = [...(output?.querySelectorAll("*") ?? [])].findLast((it) => it.textContent?.includes(text));
  const [box, line] = [output?.getBoundingClientRect(), target?.getBoundingClientRect()];
  return Boolean(box && line && line.top >= box.top && line.bottom <= box.bottom);
}

test("a command's output is live and in colour, and ends at its failure", async () => {
  const steps = [
    call("tool_call", {
      title: "cargo test",
      kind: "execute",
      status: "in_progress",
      rawInput: { command: "cargo test" },
    }),
    print(`${passing(60)}\x1b[33mslow\x1b[0m\n`),
    { waitFor: "../go" },
    print(`\x1b[31mFAILED\x1b[0m pump\n<b>left</b>: 40\n${passing(60)}`),
    call("tool_call_update", { status: "failed", _meta: { terminal_exit: { exit_code: 101 } } }),
    { say: "One test fails." },
  ];
  const app = await launch({ turns: [{ steps }] });
  await app.say("Test it");
  await expect.poll(() => app.transcript.evaluate(isInSight, "slow")).toBe(true);
  const colours = (log: HTMLElement) =>
    new Set([...log.querySelectorAll(".ansi, .ansi *")].map((it) => getComputedStyle(it).color)).size;
  expect(await app.transcript.evaluate(colours)).toBe(3);
  await app.screenshot("command-live");

  await writeFile(join(app.project, "../go"), "");
  await app.replied("One test fails.");
  await expect.poll(() => app.transcript.evaluate(isInSight, "FAILED")).toBe(true);
  expect(await app.transcript.text()).toMatch(/Failed: cargo test.*exit code 101.*<b>left<\/b>: 40/s);
  await app.screenshot("command-failed");
  expect(await app.findings()).toEqual([]);
});

test("a terminal opens in the session's folder, outlasts its pane, and its selection goes to the agent", async () => {
  const app = await launch({ turns: [{ steps: [{ say: "Done." }] }] });
  const terminal = app.get("region", "Terminal");
  await app.say("Hello");
  await app.replied("Done.");
  await app.click("Terminal");
  await terminal.appears();
  await expect.poll(terminal.text).toMatch(/[$#]/);
  await app.write(`pwd; echo $((6 * 7))nd${KEYS.enter}`);
  await terminal.shows(app.project);
  await app.press(KEYS.control, "`");
  await terminal.disappears();
  await app.press(KEYS.control, "`");
  await terminal.shows("42nd");

  await terminal.evaluate((pane) => {
    const row = [...pane.querySelectorAll(".xterm-rows > div")].find((it) => it.textContent?.startsWith("42nd"));
    const { left = 0, top = 0 } = row?.getBoundingClientRect() ?? {};
    for (const type of ["mousedown", "mouseup"])
      row?.dispatchEvent(new MouseEvent(type, { bubbles: true, detail: 2, clientX: left + 8, clientY: top + 4 }));
  });
  await app.click("Add selection to message");
  await app.write("Why?");
  await app.screenshot("terminal");
  expect(await app.findings()).toEqual([]);
  await app.press(KEYS.enter);
  await expect.poll(async () => (await app.prompts()).at(-1)).toContain("```\n42nd\n```\nWhy?");
});
