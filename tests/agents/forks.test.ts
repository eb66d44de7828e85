// From a task to the merge: the real Claude and Codex agents in the real window, each with a stub in place of its model.
// Needs `cargo build` and scripts/install-test-agents.

import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type App, launch, tag } from "../support/app";
import { KEYS } from "../support/locator";
import { type Script, startModelStub } from "./model/stub";
import { presetNamed, presets } from "./presets";
import { connectToStub, createScratch, type Scratch, writeFiles } from "./scratch";
import { AFTER, BEFORE, editValves, run, say, useTool } from "./steps";

const GOAL = "Pace the valve commands.";

async function modelOf(agent: string, scratch: Scratch, script: Script) {
  const preset = presetNamed(agent);
  const model = await startModelStub(preset.dialect, script);
  await connectToStub(scratch, preset, model.url);
  await writeFiles(scratch.environment.HOME, {
    ".claude/settings.json": JSON.stringify({ permissions: { defaultMode: "acceptEdits", allow: ["Bash"] } }),
  });
  scratch.environment.INITIAL_AGENT_MODE = "agent-full-access";
  return { requests: model.requests, last: () => model.requests.at(-1)?.body ?? "" };
}

async function editLastMessage(app: App, addition: string) {
  await app.transcript.evaluate((log) =>
    [...log.querySelectorAll<HTMLElement>("[aria-label='Edit and send again']")].at(-1)?.click(),
  );
  await app.get("textbox", "Edited message").appears();
  await app.write(addition);
  await app.click("Send again");
}

test.for(presets)("$name forgets what came after a rewind", async ({ name: agent }) => {
  const forks = ["Claude", "Codex"].includes(agent);
  const scratch = await createScratch();
  const replies = [say("Apples noted."), say("Pears noted."), say("Plums noted."), say("Once more.")];
  const model = await modelOf(agent, scratch, replies);
  const app = await launch({ environment: scratch.environment, args: [scratch.project, "--agent", agent] });
  await app.say("First");
  if (agent === "Gemini") await app.click("Go on without trust");
  await app.replied("Apples noted.");
  await app.say("Second");
  await app.replied("Pears noted.");
  await editLastMessage(app, ", with plums");
  await app.replied("Plums noted.");
  await app.transcript.shows(forks ? "with its own memory" : "with a recap");
  const remembers = (...texts: string[]) => texts.map((text) => model.last().includes(text));
  expect(remembers("Apples noted.", "Second, with plums", "Pears noted.", "<frond-recap")).toEqual([
    true,
    true,
    false,
    !forks,
  ]);

  // The point to fork at now lies in a turn that was copied.
  await app.transcript.evaluate((log) =>
    [...log.querySelectorAll<HTMLElement>("[aria-label='Retry this reply']")].at(-1)?.click(),
  );
  await app.click("Send again");
  await app.replied("Once more.");
  expect(remembers("Apples noted.", "Second, with plums", "Plums noted.", "<frond-recap")).toEqual([
    true,
    true,
    false,
    !forks,
  ]);
});

test.each(["Claude", "Codex"])("a message joins a running turn of %s", async (agent) => {
  const scratch = await createScratch();
  const wait = run("echo waiting; while [ ! -e go ]; do sleep 0.1; done", true);
  const model = await modelOf(agent, scratch, [wait, say("Gently, then."), say("Gently, then.")]);
  const app = await launch({ environment: scratch.environment, args: [scratch.project, "--agent", agent] });
  await app.say("Open the valves");
  await app.transcript.shows("Running");
  await app.composer.type("Mind the frost");
  await app.click("Add to this turn");
  await app.transcript.shows("Added to the running turn");
  await writeFile(join(scratch.project, "go"), "");
  await app.replied("Gently, then.");
  expect(model.last()).toContain("Mind the frost");
  expect(await app.get("button", "Retry this reply").count()).toBe(1);
});

test("a task goes through a plan, two tries, a comment and a rewind to the merge", { timeout: 300_000 }, async () => {
  const scratch = await createScratch();
  const shell = (script: string) =>
    execFileSync("sh", ["-c", script], { cwd: scratch.project, env: scratch.environment, encoding: "utf8" });
  await writeFiles(scratch.project, { "valves.toml": `${BEFORE}\n` });
  shell("git config --global user.name Test && git config --global user.email test@example.com");
  shell("git init -qb main && git add . && git commit -qm Begin");
  const append = (line: string) => run(`echo '${line}' >> valves.toml`, true);
  const claude = await modelOf("Claude", scratch, [
    ...useTool("frond", "create-plan", { slug: "pace", goal: GOAL, body: "## Steps\n\nRaise the gap to 50 ms." }),
    (results) =>
      say(`${tag("plan.create", { slug: /slug: ([\w-]+)/.exec(results.join())?.[1], goal: GOAL })}Over to you.`),
    say("Ready when you are."),
    ...editValves("valves.toml"),
    say("Claude paced them."),
    append("# The pump needs a moment."),
    say("Explained."),
    append("flood = true"),
    say("Flooded."),
    say("Nothing more is needed."),
    say("Pace the valve commands"),
  ]);
  const codex = await modelOf("Codex", scratch, [
    run("echo 'gap_ms = 500' > valves.toml", true),
    say("Codex paced them."),
  ]);
  const app = await launch({ environment: scratch.environment, args: [scratch.project, "--agent", "Claude"] });

  await app.sidebar.shows("project");
  await app.click("Tasks");
  await app.click("New task");
  await app.get("textbox", "Title").type(`Pace the valves${KEYS.enter}`);
  await app.click("Start session");
  await app.get("checkbox", "In a new worktree").click();
  await app.say("Make a plan.");
  await app.replied("Over to you.");
  await app.click("Review plan");
  await app.click("Approve");
  await app.replied("Ready when you are.");

  await app.composer.type("Carry it out.");
  await app.click("Try with…");
  await app.get("checkbox", "Codex").click();
  await app.click("Start 2 tries");
  for (const [agent, line] of [
    ["Claude", AFTER],
    ["Codex", "gap_ms = 500"],
  ] as const) {
    await app.get("region", agent).get("status").shows("Done");
    await app.get("region", agent).get("article", "valves.toml").shows(line);
  }
  expect(codex.last()).toMatch(/Raise the gap to 50 ms|plans\//);
  await app.screenshot("story-tries");
  await app.get("region", "Claude").get("button", "Keep").click();
  await app.click("Keep it");
  await app.transcript.shows("Claude paced them.");

  await app.click("Show changes");
  await app.click("Comment on added line 1");
  await app.write(`Say why.${KEYS.enter}`);
  await app.click("Send comments");
  await app.replied("Explained.");
  await app.get("region", "Changes").shows("# The pump needs a moment.");
  await app.say("Water more.");
  await app.replied("Flooded.");
  await editLastMessage(app, " Only if it is dry.");
  // A command made the change, so the user is asked.
  await app.get("dialog", "Undo anyway?").shows("valves.toml");
  await app.screenshot("story-rewind");
  await app.click("Undo anyway");
  await app.replied("Nothing more is needed.");
  expect([claude.last().includes("Explained."), claude.last().includes("Flooded.")]).toEqual([true, false]);

  const pane = app.get("region", "Commit and merge");
  await app.click("Commit");
  await app.click("Ask Claude to write it");
  await expect.poll(app.get("textbox", "Commit message").value).toBe("Pace the valve commands");
  await app.screenshot("story-commit");
  await pane.get("button", "Commit").click();
  await pane.shows("1 commit for main");
  await app.click("Merge");
  await app.click("Close the task");
  await app.get("button", "Close the task").disappears();
  await app.screenshot("story-merged");
  expect(await readFile(join(scratch.project, "valves.toml"), "utf8")).toBe(`${AFTER}\n# The pump needs a moment.\n`);
  expect(shell("git log --format=%s")).toBe("Pace the valve commands\nBegin\n");

  await app.click("Lineage");
  for (const link of ["Pace the valves", GOAL, shell("git rev-parse --short=7 HEAD").trim()])
    await app.get("main").shows(link);
  await app.screenshot("story-lineage");
  await app.click("Tasks");
  await app.get("radio", "Closed 1").appears();
});
