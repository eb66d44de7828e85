// The real Claude agent in the real window, with a stub in place of its model.
// Needs `cargo build` and scripts/install-test-agents.

import { execFileSync } from "node:child_process";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launch, tag } from "../support/app";
import { type Script, startModelStub } from "./model/stub";
import { presetNamed } from "./presets";
import { connectToStub, createScratch, writeFiles } from "./scratch";
import { AFTER, BEFORE, editValves, say, useTool } from "./steps";

const GOAL = "Pace the valve commands.";
const PLAN = "## Steps\n\nRaise the gap to **50 ms**.";
const CREATE_PLAN = { server: "frond", tool: "create-plan" };

/** After `planning` the model edits a file and says "Paced." */
async function askForPlan(defaultMode: string, planning: Script) {
  const claude = presetNamed("Claude");
  const scratch = await createScratch();
  const path = join(scratch.project, "valves.toml");
  await writeFile(path, `${BEFORE}\n`);
  const model = await startModelStub(claude.dialect, [...planning, ...editValves(path), say("Paced.")]);
  await connectToStub(scratch, claude, model.url);
  await writeFiles(scratch.environment.HOME, {
    ".claude/settings.json": JSON.stringify({ permissions: { defaultMode } }),
  });
  const app = await launch({ environment: scratch.environment, args: [scratch.project, "--agent", claude.name] });
  await app.say("Make a plan.");

  async function allowTheEdit() {
    const request = app.get("article", "Permission request");
    await request.shows(AFTER);
    expect(await readFile(path, "utf8")).toBe(`${BEFORE}\n`);
    await request.get("button", "Yes").click();
    await app.replied("Paced.");
    expect(await readFile(path, "utf8")).toBe(`${AFTER}\n`);
  }

  return { app, model, project: scratch.project, allowTheEdit };
}

test("Claude creates a plan, and implements it once it is approved", async () => {
  const { app, model, project, allowTheEdit } = await askForPlan("default", [
    { kind: "find", ...CREATE_PLAN },
    { kind: "call", ...CREATE_PLAN, input: { slug: "pace", goal: GOAL, body: PLAN } },
    (results) => {
      const slug = /slug: ([\w-]+)/.exec(results.join())?.[1];
      return { kind: "say", text: `${tag("plan.create", { slug, goal: GOAL })}Over to you.` };
    },
  ]);
  await app.replied("Over to you.");
  await app.click("Review plan");
  await app.editor.shows("Raise the gap to 50 ms.");
  await app.append("and measure it");
  await app.click("Approve");
  await allowTheEdit();

  expect(model.requests.at(-1)?.body).toMatch(/I approved the plan.*and measure it/);
  const plans = join(project, ".frond/plans");
  expect(await readFile(join(plans, (await readdir(plans)).join()), "utf8")).toContain("status: approved");
});

test("the plan of Claude's own plan mode is read and answered in the pane, and stays readable", async () => {
  const { app, allowTheEdit } = await askForPlan("plan", [{ kind: "offer", plan: PLAN }]);
  const pane = app.get("region", "Agent's plan");
  await app.click("Read plan");
  await pane.shows("Raise the gap to 50 ms.");
  await pane.get("button", "Yes, manually approve edits").click();
  await pane.shows("You answered: Yes, manually approve edits");
  await allowTheEdit();

  await app.restart();
  await app.click("Read plan");
  await pane.shows("Raise the gap to 50 ms.");
});

test("a plan that Claude was told to keep working on stays readable", async () => {
  const { app } = await askForPlan("plan", [{ kind: "offer", plan: PLAN }]);
  await app.click("No, keep planning");
  await app.replied("No, keep planning");
  await app.get("article", "Agent's plan").get("button", "Read plan").click();
  await app.get("region", "Agent's plan").shows("Raise the gap to 50 ms.");
});

test("in a worktree Claude reads its plan unasked, and the mode follows “allow all edits”", async () => {
  const scratch = await createScratch();
  await writeFiles(scratch.project, { "valves.toml": `${BEFORE}\n` });
  const commit =
    "git init -qb main && git add . && git -c user.name=Test -c user.email=test@example.com commit -qm Begin";
  execFileSync("sh", ["-c", commit], { cwd: scratch.project, env: scratch.environment });
  const claude = presetNamed("Claude");
  const model = await startModelStub(claude.dialect, [
    ...useTool("frond", "create-plan", { slug: "pace", goal: GOAL, body: PLAN }),
    (results) => ({ kind: "read", path: /path: (\S+\.md)/.exec(results.join())?.[1] ?? "" }),
    ...editValves("valves.toml"),
    say("Paced."),
  ]);
  await connectToStub(scratch, claude, model.url, { asking: true });
  const app = await launch({ environment: scratch.environment, args: [scratch.project, "--agent", claude.name] });
  await app.get("checkbox", "In a new worktree").click();
  await app.say("Make a plan.");

  const request = app.get("article", "Permission request");
  await request.shows(AFTER);
  expect(model.requests.at(-1)?.toolResults.join()).toContain("Raise the gap");
  await request.get("button", /^Yes, allow all edits/).click();
  await app.replied("Paced.");
  await expect.poll(app.get("combobox", "Mode").value).toBe("acceptEdits");
});

test("comments on the plan of Claude's own plan mode reach it, and it goes on planning", async () => {
  const revised = { kind: "offer", plan: "Raise the gap, and measure it." } as const;
  const { app, model } = await askForPlan("plan", [{ kind: "offer", plan: PLAN }, revised, revised]);
  await app.click("Read plan");
  await app.click("Comment on the whole plan");
  await app.write("Measure it too.");
  await app.screenshot("agent-plan-comment");
  await app.click("Request changes");
  await expect.poll(() => model.requests.at(-1)?.body).toContain("Measure it too.");
  await app.get("button", "No, keep planning").appears();
  expect(await app.get("combobox", "Mode").value()).toBe("plan");
});
