import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { type App, launch, tag } from "../support/app";
import { KEYS } from "../support/locator";

const SLUG = "2027-02-03-prime";

const planPath = (app: App) => join(app.project, ".frond/plans", `${SLUG}.md`);
const planOnDisk = (app: App) => readFile(planPath(app), "utf8");

async function writePlan(app: App, body: string) {
  await mkdir(dirname(planPath(app)), { recursive: true });
  await writeFile(planPath(app), `---\nslug: ${SLUG}\ngoal: Prime it.\nstatus: draft\n---\n\n${body}\n`);
}

async function proposePlan(): Promise<App> {
  const app = await launch({
    turns: [
      { when: "I approved the plan", steps: [{ say: "Implementing." }] },
      { steps: [{ say: `${tag("plan.create", { slug: SLUG, goal: "Prime it." })}Over to you.` }] },
    ],
  });
  await app.say("Make a plan.");
  await app.replied("Over to you.");
  return app;
}

async function reviewPlan(): Promise<App> {
  const app = await proposePlan();
  await writePlan(app, "Fill it.");
  await app.click("Review plan");
  await app.editor.shows("Fill it.");
  return app;
}

test("each kind of card can be cancelled, and one over its limit is refused", async () => {
  const tags = [
    tag("task.create", { title: "One" }),
    tag("task.create", { title: "Two" }),
    tag("plan.create", { slug: SLUG, goal: "Prime it." }),
    tag("knowledge.flag", { summary: "It needs priming." }),
    tag("knowledge.review", { name: "pump" }),
  ];
  const app = await launch({ turns: [{ steps: [{ say: `${tags.join("")}Done.` }] }] });
  await app.say("Propose.");
  await app.replied("Done.");
  expect(await app.get("article", "Task refused").text()).toMatch(/Two.+task/s);

  for (const [open, settled] of [
    ["Proposed task", "Task cancelled"],
    ["Plan ready for review", "Plan cancelled"],
    ["Worth keeping", "Flag cancelled"],
    ["Entry ready for review", "Entry cancelled"],
  ]) {
    await app.get("article", open).get("button", "Cancel").click();
    await app.get("article", settled).appears();
  }
  expect(await app.rail.text()).not.toContain("pending");
  expect(await app.prompts()).toHaveLength(1);
});

test("a plan whose file is missing fails with the path, and can be retried", async () => {
  const app = await proposePlan();
  await app.click("Review plan");
  await app.get("alert").shows(`${SLUG}.md`);
  await writePlan(app, "Fill it.");
  await app.click("Retry");
  await app.click("Approve");
  await app.replied("Implementing.");

  await app.get("article", "Plan approved").get("button", "Open").click();
  await app.editor.shows("Fill it.");
  expect(await app.get("button", "Approve").count()).toBe(0);
});

test("a plan that changed on disk is not approved unseen", async () => {
  const app = await reviewPlan();
  await writePlan(app, "Drain it.");
  await app.click("Approve");
  await app.editor.shows("Drain it.");
  await app.get("textbox", "Document source").shows("Fill it.");
  expect(await planOnDisk(app)).toContain("status: draft");

  await app.click("Use the disk version");
  await app.click("Approve");
  await app.replied("Implementing.");
  expect((await app.prompts()).at(-1)).toContain("Drain it.");
});

test("edits outlast a change of page, a restart and an outside change", async () => {
  const app = await reviewPlan();
  const source = app.get("textbox", "Document source");
  await app.append("mine");
  await app.click("Profile");
  await app.click(/^Make a plan/);
  await source.shows("mine");
  await app.click("Close editor");
  await app.click("Keep editing");

  await app.restart();
  await writePlan(app, "Theirs.");
  await app.click("Review plan");
  await app.editor.shows("Theirs.");
  await source.shows("mine");
  await app.click("Keep my version");
  await expect.poll(() => planOnDisk(app)).toMatch(/Fill it.*mine/s);

  await app.append(" too");
  await app.press(KEYS.control, "s");
  await expect.poll(() => planOnDisk(app)).toContain("mine too");
  await app.append(" not this");
  await app.click("Close editor");
  await app.click("Discard edits");
  await app.editor.disappears();
  await app.click("Review plan");
  await app.editor.shows("mine too");
  expect(await app.editor.text()).not.toContain("not this");
});

test("the chat and the editor fit side by side in a small window", async () => {
  const app = await reviewPlan();
  await app.resize(800, 600);
  const edges = (element: HTMLElement) => element.getBoundingClientRect().toJSON() as DOMRect;
  await app.get("button", "Expand session events").appears();
  const before = await app.editor.evaluate(edges);
  expect(before.right).toBeLessThanOrEqual(800);
  expect((await app.get("button", "Send").evaluate(edges)).right).toBeLessThan(before.left);

  await app.get("separator", "Editor width").type(KEYS.left);
  expect((await app.editor.evaluate(edges)).width).toBeGreaterThan(before.width);
  await app.click("Approve");
  await app.replied("Implementing.");
});
