import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launch, type Turn, tag } from "../support/app";
import { KEYS } from "../support/locator";

const RULE = "Name tests after behaviour.";
const FLAGS = ["The pump needs priming.", "Sensor 2 reads low."];

const turns: Turn[] = [
  {
    when: "I approved the plan",
    steps: [
      { edit: { path: "pump.txt", text: "primed\n" }, ask: true, allowed: [{ say: "The pump is primed." }] },
      { say: FLAGS.map((summary) => tag("knowledge.flag", { summary })).join("") },
    ],
  },
  {
    when: "Capture these flagged facts",
    steps: [
      {
        mcp: {
          server: "frond",
          tool: "save-knowledge",
          arguments: { name: "pump", description: "Read before watering.", type: "project", body: "Prime it." },
        },
      },
      { say: tag("knowledge.review", { name: "pump" }) },
    ],
  },
  {
    when: "runs dry",
    steps: [
      { think: "Perhaps there is air in it." },
      { tool: { title: "Check the pump", kind: "execute", command: "pumpctl status", output: "pressure: 0" } },
      { agenda: [["Prime the pump", "in_progress"]] },
      { say: ["It is **not primed**:", "", "```rust", "fn prime() {}", "```"], delayMs: 5 },
      { say: tag("task.create", { title: "Prime" }) },
    ],
  },
  {
    word: "plan",
    steps: [
      {
        mcp: {
          server: "frond",
          tool: "create-plan",
          arguments: { slug: "prime", goal: "Prime it.", body: "Fill it." },
        },
        as: "plan",
      },
      { say: tag("plan.create", { slug: "{{plan.slug}}", goal: "Prime it." }) },
    ],
  },
  {
    word: "profile",
    steps: [{ mcp: { server: "jfyi", tool: "get_developer_profile" }, as: "rules" }, { say: "I read: {{rules}}" }],
  },
];

test("the main job: chat, four cards, the rail and the profile, all kept across a restart", async () => {
  const app = await launch({ turns });
  const { transcript, editor, rail } = app;
  await expect.poll(app.get("textbox", "Folder").value).toBe(app.project);

  await app.say("The pump runs dry.");
  await app.replied("It is not primed");
  await expect.poll(() => transcript.evaluate((log) => log.querySelector("pre .k")?.textContent)).toBe("fn");
  expect(await transcript.text()).not.toContain("air in it");
  await app.click("Ran pumpctl status");
  await transcript.shows("Perhaps there is air in it.");
  await app.click("Check the pump");
  await transcript.shows("pressure: 0");
  await rail.shows("Prime the pump");

  await app.click("Edit task");
  await app.get("textbox", "Task title").type(" at dawn");
  await app.click("Create task");
  await app.get("article", "Task created").shows("Prime at dawn");
  await app.get("main").shows("Task: Prime at dawn");

  await app.say("plan");
  await app.sidebar.shows("Needs you");
  await app.click("Review plan");
  await editor.shows("Fill it.");
  await app.append("then wait");
  await app.click("Approve");
  await editor.disappears();
  const plans = join(app.project, ".frond/plans");
  const plan = await readFile(join(plans, (await readdir(plans)).join()), "utf8");
  expect(plan).toMatch(/status: approved.*then wait/s);

  await app.get("article", "Permission request").shows("primed");
  await app.click("Allow");
  await app.replied("The pump is primed.");
  expect(await readFile(join(app.project, "pump.txt"), "utf8")).toBe("primed\n");
  expect((await app.prompts()).at(-1)).toContain("then wait");

  await rail.shows("2 pending");
  expect(await rail.get("button", "Capture").count()).toBe(0);
  await transcript.get("button", "Capture").first().click();
  await app.click("Review entry");
  const captures = (await app.prompts()).filter((prompt) => prompt.includes("Capture these flagged facts"));
  expect(captures).toHaveLength(1);
  for (const summary of FLAGS) expect(captures[0]).toContain(summary);
  await editor.get("document", "Rendered document").shows("Read before watering.");
  await app.click("Accept");
  await app.get("article", "Entry accepted").appears();
  expect(await rail.text()).not.toContain("pending");

  await app.click("Rules");
  await app.get("textbox", "Rule").type(RULE + KEYS.enter);
  await app.get("switch").appears();
  await app.click(/^The pump runs dry/);
  await app.say("profile");
  await app.replied(RULE);

  await app.click("Collapse session events");
  await app.composer.type("Half a thought");
  await app.click("Rules");
  await app.get("switch").appears();
  await app.restart();

  await transcript.shows(RULE);
  await app.get("main").shows("Task: Prime at dawn");
  await app.get("article", "Entry accepted").appears();
  await app.get("button", "Expand session events").appears();
  expect(await app.composer.value()).toBe("Half a thought");
  await transcript.evaluate((log) => log.scrollTo(0, 0));
  await transcript.shows("The pump runs dry.");
  expect(await app.get("alert").count()).toBe(0);
});
