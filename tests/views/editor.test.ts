import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type App, tag } from "../support/app";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";
import { PLAN, planOnDisk, reviewPlan, writePlan } from "../support/plans";

const RELOADED = "This is the new version.";
const sourceOf = (app: App) => app.editor.get("textbox", "Document source");

test("an outside save reloads a clean buffer in place, and Approve takes the new version", async () => {
  const steps = Array.from({ length: 80 }, (_, index) => `Step ${index}.`).join("\n");
  const app = await reviewPlan(`Fill it.\n${steps}\nStart it.`);
  await app.append(KEYS.up + KEYS.up);
  const placeOfLastStep = () =>
    sourceOf(app).evaluate((source) => {
      const line = [...source.children].find((it) => it.textContent === "Step 79.");
      return Math.round(line?.getBoundingClientRect().top ?? Number.NaN);
    });
  await expect.poll(placeOfLastStep).toBeLessThan(await app.editor.evaluate((pane) => pane.clientHeight));
  const before = await placeOfLastStep();

  await writePlan(app, `Drain it.\nRinse it.\n${steps}\nStop it.`);
  await app.editor.shows(RELOADED);
  // Scroll positions are whole pixels, and lines are not.
  await expect.poll(async () => Math.abs((await placeOfLastStep()) - before)).toBeLessThanOrEqual(1);
  await app.write("last ");
  await app.click("Approve");
  await app.replied("Implementing.");
  expect((await app.prompts()).at(-1)).toMatch(/Drain it.*\nlast Step 79.\nStop it/s);
});

test("an outside save under unsaved edits shows both versions, and the editor's own save does not", async () => {
  const app = await reviewPlan();
  await app.append("one");
  await app.press(KEYS.control, "s");
  await app.write(" two");
  await app.click("Save");
  await expect.poll(() => planOnDisk(app)).toContain("one two");
  await app.append(" three");
  expect(await app.editor.text()).not.toContain("changed on disk");

  await writePlan(app, "Theirs.");
  await app.editor.shows("Theirs.");
  await sourceOf(app).shows("one two three");
  expect(await app.get("button", "Approve").count()).toBe(0);
  await writePlan(app, "Theirs again.");
  await app.editor.shows("Theirs again.");

  // Approve takes this button's place.
  await app.get("button", "Keep my version").doubleClick(250);
  await app.get("button", "Approve").appears();
  expect(await planOnDisk(app)).toMatch(/status: draft.*one two three/s);
  expect(await app.editor.text()).not.toContain("changed on disk");

  await app.restart();
  await app.click("Review plan");
  await app.click("Switch to it");
  await app.click("Save");
  await expect.poll(() => planOnDisk(app)).toContain("Theirs again.");
  await app.click("Switch to it");
  await app.editor.shows("one two three");
});

test("a deleted file is said to be so, and an unreadable one can be mended", async () => {
  const app = await reviewPlan();
  await rm(join(app.project, PLAN));
  await app.get("alert").shows("was deleted");
  await app.click("Keep my version");
  await expect.poll(() => existsSync(join(app.project, PLAN))).toBe(true);

  await app.saveOutside(PLAN, "---\ngoal: Prime it.\nstatus: dra\n---\nFill it.");
  await app.get("alert").shows("Line 3");
  await app.append(`${KEYS.up}${KEYS.up}${KEYS.end}ft`);
  await app.click("Save");
  await app.get("alert").disappears();
  expect(await planOnDisk(app)).toContain("status: draft");
});

const ENTRY = ".frond/knowledge/pump.md";
const entryOnDisk = (app: App) => readFile(join(app.project, ENTRY), "utf8");

/** Whatever the user says is one of `bodies`, which the agent then writes as the entry. */
async function launchWriter(...bodies: string[]): Promise<App> {
  const entry = { name: "pump", description: "Read before watering.", type: "project", files: ["pump.txt"] };
  const app = await launch({
    turns: bodies.map((body) => ({
      when: body,
      steps: [
        { mcp: { server: "frond", tool: "save-knowledge", arguments: { ...entry, body } } },
        { say: `${tag("knowledge.review", { name: "pump" })}Wrote: ${body}` },
      ],
    })),
  });
  await app.saveOutside("pump.txt", "dry");
  return app;
}

async function writeByAgent(app: App, body: string) {
  await app.say(body);
  await app.replied(`Wrote: ${body}`);
}

test("a rewritten entry opens on its changes, and discarding it can be undone from the card", async () => {
  const app = await launchWriter("Prime it.", "Kick it.");
  await writeByAgent(app, "Prime it.");
  await app.click("Review entry");
  await app.click("Accept");
  await app.editor.disappears();
  const accepted = await entryOnDisk(app);

  await writeByAgent(app, "Kick it.");
  await app.click("Review entry");
  await app.get("document", "Changes").shows("Prime it.\nKick it.");
  await app.append("gently");
  await app.click("Discard");
  await app.get("article", "Entry discarded").shows("the file is back as it was");
  await app.editor.disappears();
  expect(await entryOnDisk(app)).toBe(accepted);

  await app.click("Undo");
  await app.click("Review entry");
  await app.click("Accept");
  await app.editor.disappears();
  expect(await entryOnDisk(app)).toMatch(/Kick it.*gently/s);

  await app.get("article", "Entry accepted").first().get("button", "Open").click();
  await app.saveOutside("pump.txt", "wet");
  await app.editor.get("note").shows("pump.txt");
});

test("a secret is warned of on opening and after saving, and Accept asks first", async () => {
  const app = await launchWriter("Prime it.");
  await writeByAgent(app, "Prime it.");
  await app.click("Review entry");
  await app.append(`ghp_${"a1".repeat(18)}`);
  await app.click("Accept");
  await app.get("dialog").shows("github token");
  await app.click("Go back");
  await app.editor.get("alert").shows("github token");

  await app.click("Close editor");
  await app.click("Review entry");
  await app.editor.get("alert").shows("github token");
  await app.click("Accept");
  await app.click("Accept anyway");
  await app.get("article", "Entry accepted").appears();
});

test("outside a session an agent's entry is discarded with Undo, and one from outside is only left unused", async () => {
  const app = await launchWriter("Prime it.");
  const press = (name: string) => app.editor.get("button", name).click();
  await writeByAgent(app, "Prime it.");
  await app.click(/^Knowledge/);
  await app.click("pump");
  await press("Discard");
  await app.editor.shows("Discarded.");
  expect(existsSync(join(app.project, ENTRY))).toBe(false);
  await press("Undo");
  await press("Accept");
  await app.editor.disappears();

  const pulled = (await entryOnDisk(app)).replace("Prime it.", "Kick it.");
  await app.saveOutside(ENTRY, pulled);
  await app.click("pump");
  await press("Don't use");
  await app.editor.disappears();
  expect(await entryOnDisk(app)).toBe(pulled);
  await app.click("pump");
  await app.editor.get("button", "Accept").appears();
  expect(await app.editor.get("button", "Don't use").count()).toBe(0);
});
