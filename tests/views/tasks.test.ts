import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type App, type Turn, tag } from "../support/app";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

async function openTasks(turns: Turn[] = []): Promise<App> {
  const app = await launch({ turns });
  await app.sidebar.shows("orchard");
  await app.click("Tasks");
  await app.get("main").shows("No tasks yet");
  return app;
}

async function createTask(app: App, title: string, description = "") {
  await app.click("New task");
  await app.get("textbox", "Title").type(title);
  if (description) await app.get("textbox", "Description").type(description);
  await app.click("Create task");
  await app.get("article", title).appears();
  await app.get("form").disappears();
}

const focusedText = (app: App) => app.get("main").evaluate(() => (document.activeElement as HTMLElement).innerText);

test("tasks are created, edited, filtered, closed and reopened", async () => {
  const app = await openTasks();
  await app.click("New task");
  await app.click("Create task");
  await app.get("alert").shows("Give the task a title.");
  await app.click("Cancel");

  await createTask(app, "Rotate logs", "Keep **14** days. <b>Plain</b>");
  await app.get("article", "Rotate logs").shows("Keep 14 days. <b>Plain</b>");
  await createTask(app, "Pace valves");
  await app.get("article", "Pace valves").get("button", "Edit task").click();
  await app.get("textbox", "Title").type(` gently${KEYS.enter}`);
  const [logs, valves] = [app.get("article", "Rotate logs"), app.get("article", "Pace valves gently")];
  await valves.appears();

  await app.get("textbox", "Filter tasks").type("DAYS");
  await valves.disappears();
  await logs.appears();
  await app.get("textbox", "Filter tasks").type(KEYS.backspace.repeat(4));

  await valves.get("button", "Close").type(KEYS.enter);
  await valves.disappears();
  expect(await focusedText(app)).toMatch(/^Rotate logs/);
  await app.get("radio", /^Closed/).click();
  await logs.disappears();
  await valves.get("button", "Reopen").click();
  await app.get("main").shows("No task matches");
  await app.get("radio", "All 2").click();
  await valves.appears();
});

test("a half-typed task outlasts a refresh, another project and a restart", async () => {
  const app = await openTasks();
  await createTask(app, "Rotate logs");
  await app.click("New task");
  await app.get("textbox", "Title").type("Half a tho");
  await app.click("Close");
  await app.get("article").disappears();
  expect(await app.get("textbox", "Title").value()).toBe("Half a tho");

  const meadow = join(app.project, "../meadow");
  await mkdir(meadow);
  await app.kill();
  await app.open([meadow]);
  await app.sidebar.shows("meadow");
  await app.click("Tasks");
  await app.get("main").shows("No tasks yet");
  expect(await app.get("form").count()).toBe(0);

  const projects = app.get("combobox", "Project");
  await expect.poll(() => projects.evaluate((select) => select.textContent)).toBe("meadoworchard");
  await projects.evaluate((select) => {
    (select as HTMLSelectElement).selectedIndex = 1;
    select.dispatchEvent(new Event("change"));
  });
  await app.sidebar.shows("orchard");
  await app.get("radio", "Closed 1").appears();
  expect(await app.get("textbox", "Title").value()).toBe("Half a tho");
});

test("a session started from a task is told of it, and a task that it is refused fills in the form", async () => {
  const proposal = tag("task.create", { title: "Compress logs", description: "With zstd." });
  const app = await openTasks([{ steps: [{ say: `${proposal}On it.` }] }]);
  await createTask(app, "Rotate logs", "Keep 14 days.");
  await app.click("Start session");
  await app.get("region", "Task").shows("Keep 14 days.");
  await expect.poll(app.get("textbox", "Folder").value).toBe(app.project);
  await app.say("Begin");
  await app.replied("On it.");
  expect((await app.prompts())[0]).toContain("Rotate logs\n\nKeep 14 days.");

  await app.get("article", "Task refused").get("button").click();
  expect(await app.get("textbox", "Description").value()).toBe("With zstd.");
  await app.click("Create task");
  await app.get("article", "Compress logs").shows("With zstd.");

  await app.click(/^Rotate logs/);
  await app
    .get("article", "Rotate logs")
    .get("button", /^Begin/)
    .click();
  await app.transcript.shows("On it.");
});

test("lineage links a task, its session and its plan, and follows the plan's file", async () => {
  const plan = {
    server: "frond",
    tool: "create-plan",
    arguments: { slug: "pace", goal: "Pace them.", body: "Queue." },
  };
  const app = await launch({
    turns: [{ steps: [{ mcp: plan }, { say: `${tag("task.create", { title: "Pace valves" })}Planned.` }] }],
  });
  const page = app.get("main");
  await app.sidebar.shows("orchard");
  await app.say("Look into it");
  await app.replied("Planned.");
  await app.click("Lineage");
  await page.shows("No task");
  await page.get("button", /^Look into it/).click();
  await app.click("Create task");
  await app.get("article", "Task created").appears();

  await app.click("Lineage");
  const tree = app.get("article", "Pace valves");
  await tree.shows("Began as a chat");
  await tree.get("button", /^Pace them.*Draft/).click();
  await app.editor.shows("Queue.");
  await app.click("Close editor");
  await expect.poll(() => focusedText(app)).toMatch(/^Pace them/);

  const plans = join(app.project, ".frond/plans");
  const path = join(plans, ...(await readdir(plans)));
  await writeFile(path, (await readFile(path, "utf8")).replace("status: draft", "status: approved"));
  await tree.shows("Approved");
  await rm(path);
  await tree.shows("Missing");

  await tree.get("button", /^Pace valves/).click();
  await app.click("Close");
  await app.get("article").disappears();
  await app.click("Lineage");
  await tree.get("button", /^Pace valves.*Closed/).click();
  await app.get("article", "Pace valves").shows("No description.");
});
