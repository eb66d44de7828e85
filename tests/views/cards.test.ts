import { expect, test } from "vitest";
import { tag } from "../support/app";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";
import { planOnDisk, proposePlan, reviewPlan, SLUG, writePlan } from "../support/plans";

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

  for (const [open, closed] of [
    ["Proposed task", "Task cancelled"],
    ["Plan ready for review", "Plan cancelled"],
    ["Worth keeping", "Flag cancelled"],
    ["Knowledge ready for review", "Entry cancelled"],
  ]) {
    await app.get("article", open).get("button", "Cancel").click();
    await app.get("article", closed).appears();
  }
  expect(await app.rail.text()).not.toContain("pending");
  expect(await app.prompts()).toHaveLength(1);
});

test("a task card leads to its task, and a refused one to the form", async () => {
  const tags = [
    tag("task.create", { title: "Prime", description: "Open the **bleed** screw." }),
    tag("task.create", { title: "Drain", description: "Before the frost." }),
  ];
  const app = await launch({ turns: [{ steps: [{ say: `${tags.join("")}Done.` }] }] });
  await app.say("Propose.");
  await app.replied("Done.");
  await app.click("Create task");
  await app.get("article", "Task created").get("button", "Open").click();
  await app.get("heading", "Tasks").appears();
  await app.get("main").shows("Open the bleed screw.");
  await app.get("article", "Prime").get("button", "Close").click();

  await app.sidebar.get("button", /^Propose/).click();
  await app.click("Closed task: Prime");
  await app.get("region", "Task").shows("Open the bleed screw.");
  await app.click("Show in Tasks");
  await app.get("heading", "Tasks").appears();
  await app.get("main").shows("Open the bleed screw.");

  await app.sidebar.get("button", /^Propose/).click();
  await app.click("Create it yourself");
  await expect.poll(app.get("textbox", "Title").value).toBe("Drain");
  expect(await app.get("textbox", "Description").value()).toBe("Before the frost.");
});

test("a proposed rule marks the guards that allow or run something, and is saved only when confirmed", async () => {
  const guards = [
    { kind: "command", pattern: "npm install|i" },
    { kind: "command", pattern: "pnpm install", effect: "allow" },
    { kind: "run", command: "pnpm test", files: "*.ts" },
  ];
  const steps = [
    { tool: { title: "Install", kind: "execute", command: "npm i zod" } },
    { mcp: { server: "frond", tool: "propose-rule", arguments: { text: "Use `pnpm`, and <b>test</b>", guards } } },
    { say: "Proposed." },
  ];
  const app = await launch({ turns: [{ steps }] });
  await app.say("Propose a rule.");
  await app.replied("Proposed.");
  const card = app.get("article", "Proposed rule");
  await card.shows("<b>test</b>");
  await card.shows("Agents will do this without asking you.");
  await card.shows("Frond will run this on your computer");
  await card.get("region", "Past matches").shows("npm i zod");
  await app.rail.shows("1 pending");

  await card.get("button", "Save rule").click();
  await app.get("article", "Rule saved").get("button", "Open").click();
  await app.get("main").get("list", "Guards").shows("Must pass pnpm test");
});

test("the header opens what the agent was told, word for word", async () => {
  const app = await launch({ turns: [{ word: "again", steps: [{ say: "Noted." }] }, { steps: [{ say: "Hello." }] }] });
  await app.say("Greet me.");
  await app.replied("Hello.");
  await app.get("button", "Agent knows 0 rules").appears();
  await app.sidebar.get("button", "Rules").click();
  await app.get("textbox", "Rule").type(`Never use <b> tags.${KEYS.enter}`);
  await app.get("switch").appears();
  await app.click(/^Greet me/);

  const told = app.get("region", "What the agent was told");
  await app.click(/^Agent knows/);
  await told.shows("fyllo-action");
  await app.say("again");
  await app.replied("Noted.");
  await told.shows("Never use");
  const sent = await app.received<{ prompt: { text: string }[] }>("session/prompt");
  const shown = await told.evaluate((pane) => [...pane.querySelectorAll("pre")].map((text) => text.textContent));
  expect(shown).toEqual(["[general]\n- Never use <b> tags.", ...sent.map(({ prompt }) => prompt[0]?.text)]);
  await app.click("Close");
  await app.get("button", "Agent knows 1 rule").appears();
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
