import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { App } from "../support/app";
import { launch } from "../support/browser";
import { pick } from "../support/select";

const TURNS = [
  { word: "Open", steps: [{ edit: { path: "valves.toml", text: "open = true\n" } }, { say: "Opened." }] },
  { when: "commit message", steps: [{ say: "Open the valves" }] },
  { steps: [{ say: "Understood." }] },
];
const paneOf = (app: App) => app.get("region", "Commit and merge");

async function openProject() {
  const app = await launch({ turns: TURNS, repository: true });
  app.git("config", "user.name", "Test");
  app.git("config", "user.email", "test@example.com");
  await app.saveOutside("valves.toml", "open = false\n");
  await app.saveOutside(".gitignore", ".env\n");
  app.git("add", ".");
  app.git("commit", "-m", "Add the valves");
  return app;
}

async function commit(app: App) {
  await app.say("Open");
  await app.replied("Opened.");
  await app.click("Commit");
  await app.get("textbox", "Commit message").type("Open the valves");
  await paneOf(app).get("button", "Commit").click();
  await paneOf(app).shows("1 commit for");
}

test("the session's files are committed with the agent's message, once the hook is content", async () => {
  const app = await openProject();
  const pane = paneOf(app);
  await app.saveOutside("mine.txt", "Mine.\n");
  app.git("add", "mine.txt");
  const hook = join(app.project, ".git/hooks/pre-commit");
  await writeFile(
    hook,
    "#!/bin/sh\nprintf 'valves.toml:1 \\033[31merror\\033[0m <b>open</b> is unknown\\n'\nexit 1\n",
    { mode: 0o755 },
  );
  await app.say("Open");
  await app.replied("Opened.");
  await app.click("Commit");
  const isTicked = (file: string) => pane.get("checkbox", file).evaluate((box) => (box as HTMLInputElement).checked);
  expect([await isTicked("valves.toml"), await isTicked("mine.txt")]).toEqual([true, false]);
  await app.click("Ask Scripted to write it");
  await expect.poll(app.get("textbox", "Commit message").value).toBe("Open the valves");

  await pane.get("button", "Commit").click();
  await pane.shows("valves.toml:1 error <b>open</b> is unknown");
  await app.screenshot("git-hook");
  expect(await app.findings()).toEqual([]);
  await app.click("Send to the agent");
  await app.replied("Understood.");
  expect((await app.prompts()).at(-1)).toContain("valves.toml:1 error <b>open</b> is unknown");

  await rm(hook);
  await pane.get("button", "Commit").click();
  await app.transcript.shows(": Open the valves");
  expect(app.git("show", "--format=%s", "--name-only")).toBe("Open the valves\n\nvalves.toml\n");
  expect(app.git("status", "--short")).toBe("A  mine.txt\n");
  await app.screenshot("git-committed");
  await app.click("Lineage");
  await app.get("main").shows(app.git("rev-parse", "--short=7", "HEAD").trim());
  await app.screenshot("git-lineage");
});

test("a worktree has the chosen branch and base, a conflict goes to the agent, and a squash ends it", async () => {
  const app = await openProject();
  const pane = paneOf(app);
  app.git("branch", "spring");
  await app.saveOutside(".env", "KEY=1\n");
  await app.saveOutside("mine.txt", "Mine.\n");
  await app.get("checkbox", "In a new worktree").click();
  await app.get("main").shows("1 uncommitted file will stay behind");
  await app.get("textbox", "Branch").type("fix/valves");
  await app.get("checkbox", ".env").click();
  await pick(app.get("combobox", "Base branch"), "spring");
  await app.screenshot("git-worktree");
  await commit(app);
  const worktree =
    /worktree (.*)\n.*\nbranch refs\/heads\/fix\/valves/.exec(app.git("worktree", "list", "--porcelain"))?.[1] ?? "";
  expect(await readFile(join(worktree, ".env"), "utf8")).toBe("KEY=1\n");

  app.git("switch", "spring");
  await app.saveOutside("valves.toml", "open = 0\n");
  app.git("commit", "-am", "Use numbers");
  await app.click("Merge");
  await pane.get("alert").shows("conflict");
  expect(app.git("log", "-1", "--format=%s")).toBe("Use numbers\n");
  await app.screenshot("git-conflict");
  await app.click("Send to the agent");
  await app.replied("Understood.");
  await writeFile(join(worktree, "valves.toml"), "open = 1\n");
  await app.screenshot("git-resolving");
  await pane.get("button", "Commit").click();
  await pane.shows("Everything is committed.");
  await pane.shows("2 commits for spring");

  await app.get("checkbox", "Squash into one commit").click();
  await app.screenshot("git-squash");
  await app.click("Merge");
  await pane.shows("Merged into spring.");
  expect(await readFile(join(app.project, "valves.toml"), "utf8")).toBe("open = 1\n");
  expect([app.git("rev-list", "--count", "main..spring"), app.git("status", "--short")]).toEqual([
    "2\n",
    "?? mine.txt\n",
  ]);
  await app.screenshot("git-merged");
  await app.click("Remove the worktree");
  await app.screenshot("git-remove");
  await app
    .get("dialog")
    .get("button", /^Remove/)
    .click();
  await expect.poll(() => existsSync(worktree)).toBe(false);
});

test("a pull request opens on the host's page, or through gh once that is installed", async () => {
  const app = await openProject();
  const [pane, remote] = [paneOf(app), join(app.project, "../remote.git")];
  app.git("init", "--bare", remote);
  app.git("remote", "add", "origin", "git@git.example:farm/orchard.git");
  app.git("config", `url.${remote}.insteadOf`, "git@git.example:farm/orchard.git");
  app.git("switch", "-c", "valves");
  // The page must not really leave for these hosts.
  await app.composer.evaluate(
    () => void Object.assign(window, { open: (url: string) => sessionStorage.setItem("opened", url) }),
  );
  const opened = () => app.composer.evaluate(() => [sessionStorage.getItem("opened")]);
  await commit(app);
  await app.click("Push");
  await pane.shows("Pushed");
  expect(app.git("--git-dir", remote, "log", "-1", "--format=%s", "valves")).toBe("Open the valves\n");

  await app.click("Open a pull request");
  await app.screenshot("git-request");
  await app.click("Push to origin and open it");
  await expect.poll(opened).toEqual(["https://git.example/farm/orchard/compare/main...valves?expand=1"]);

  const gh = await app.addProgram("gh", "echo https://git.example/farm/orchard/pull/7");
  await app.click("Open a pull request");
  await app.get("textbox", "Description").type("--draft $(now)");
  await app.click("Push to origin and open it");
  await expect.poll(opened).toEqual(["https://git.example/farm/orchard/pull/7"]);
  expect((await gh()).join("|")).toBe(
    "pr|create|--repo|git.example/farm/orchard|--base|main|--head|valves|--title|Open the valves|--body|--draft $(now)",
  );
});
