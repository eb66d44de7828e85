import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { type App, launch } from "../support/app";
import { KEYS } from "../support/locator";

const FAKES = join(import.meta.dirname, "../engine/agents");
const guarded = { command: process.execPath, args: [join(FAKES, "guarded.mjs")] };

const program = (path: string, script: string) => writeFile(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
const openSettings = (app: App) => app.sidebar.get("button", /^Settings/).click();

test("an agent is installed after a cancelled try, and updated", async () => {
  const app = await launch();
  await program(join(app.programs, "node"), "echo v24.0.0");
  await program(join(app.programs, "npm"), "exec sleep 600");
  await openSettings(app);
  const qwen = app.get("article", "Qwen");
  await qwen.get("button", "Install Qwen").click();
  await qwen.shows("Installing Qwen 0.24.4");
  await qwen.get("button", "Cancel").click();
  await qwen.get("status").disappears();
  expect(await readdir(join(app.home, "agents/qwen"))).toEqual(["lock"]);

  await program(join(app.programs, "npm"), `exec sh "${FAKES}/npm.sh" "$@"`);
  await qwen.get("button", "Install Qwen").click();
  await qwen.shows("Version 0.24.4 · installed by Frond");
  await qwen.get("button", "Update to latest").click();
  await qwen.shows("Version 9.0.0");
  await qwen.get("button", "Use 0.24.4").click();
  await qwen.shows("Version 0.24.4");
});

test("with no agent, each step says what to do next, and the tour is one click away", async () => {
  const app = await launch();
  await app.get("main").shows("given npm and Node 22 or newer");
  await app.get("textbox", "Folder").type(app.project + KEYS.tab);
  await app.say("Hello");
  await app.transcript.shows("Frond can install it for you");

  await program(join(app.programs, "node"), "echo v16.20.0");
  await app.click("Install Claude");
  await app.get("alert").shows("is Node 16.20.0. Install a current Node from nodejs.org");
  await program(join(app.programs, "node"), "echo v24.0.0");
  await program(join(app.programs, "npm"), "echo ENOTFOUND >&2; exit 1");
  await app.click("Install Claude");
  await app.get("alert").shows("then try again.\nENOTFOUND");

  await app.click("Take the scripted tour");
  await app.transcript.shows("This tour is scripted");
});

test("a server is added and removed, and a key is not written down", async () => {
  const app = await launch();
  await openSettings(app);
  await app.click("Add server");
  const form = app.get("form", "New server");
  await form.get("textbox", "Name").type("issues");
  await form.get("textbox", "Command").type("issue-server");
  await form.get("textbox", "Variables").type(`TOKEN=ghp_${"a1B2".repeat(9)}`);
  await form.get("button", "Save").click();
  await form.get("alert").shows("looks like a key");
  await form.get("textbox", "Variables").type(KEYS.backspace.repeat(40));
  await form.get("button", "Save").click();
  await app.get("article", "issues").get("button", "Remove").click();
  expect(await readFile(app.settings, "utf8")).toContain("issue-server");
  await app.get("dialog").get("button", "Remove").click();
  await app.get("article", "issues").disappears();
  expect(await readFile(app.settings, "utf8")).not.toContain("issue-server");
});

test("signing in works in the terminal and with a key", async () => {
  const app = await launch({ agents: { Guarded: guarded } });
  await openSettings(app);
  const [row, dialog] = [app.get("article", "Guarded"), app.get("dialog")];
  await row.get("button", "Sign in").click();
  await dialog.get("button", "Terminal").click();
  const terminal = dialog.get("region", "Login terminal");
  await terminal.shows("Code:");
  // Only the styles that xterm writes at run time set this.
  const display = await terminal.evaluate((it) => getComputedStyle(it.querySelector(".xterm-rows span") ?? it).display);
  expect(display).toBe("inline-block");
  await app.write(`no${KEYS.enter}`);
  await dialog.get("alert").shows("ended with code 3");
  await dialog.get("button", "Back").click();
  await dialog.get("button", /^Held key/).click();
  await app.write(`made-up-key${KEYS.enter}`);
  await row.shows("Signed in");
});

async function launchWithShell(startUp: string, TERM = "") {
  const folder = await mkdtemp(join(tmpdir(), "frond-shell-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await program(join(folder, "shell"), `${startUp.replaceAll("FOLDER", folder)}\nshift 2\nexec /bin/sh "$@"`);
  await program(join(folder, "qwen"), `echo "$GREETING" > "${folder}/greeting"`);
  await program(join(folder, "git"), `echo "$GREETING" > "${folder}/git-greeting"\nexec /usr/bin/git "$@"`);
  const app = await launch({
    turns: [{ steps: [{ say: "Here." }] }],
    environment: { SHELL: join(folder, "shell"), TERM },
  });
  return { app, folder };
}

test("programs and variables come from a login shell that prints a banner", async () => {
  const { app, folder } = await launchWithShell('echo "Welcome=home"; export PATH="FOLDER:$PATH" GREETING=hello');
  await openSettings(app);
  await app.get("article", "Qwen").get("button", "Sign in").click();
  await app.get("dialog").get("alert").shows("exited with code 0");
  expect(await readFile(join(folder, "greeting"), "utf8")).toBe("hello\n");

  execFileSync("/usr/bin/git", ["init", "--quiet"], { cwd: app.project, env: {} });
  await app.kill();
  await app.open([app.project]);
  await expect.poll(() => readFile(join(folder, "git-greeting"), "utf8")).toBe("hello\n");
});

test("a login shell that hangs is ended, and agents still start", async () => {
  const { app, folder } = await launchWithShell("echo $$ > FOLDER/pid; exec sleep 600");
  await app.say("Hello");
  await app.replied("Here.");
  await openSettings(app);
  await app.get("main").shows("did not answer within 5 seconds");
  const pid = (await readFile(join(folder, "pid"), "utf8")).trim();
  await expect.poll(() => existsSync(`/proc/${pid}/cwd`), { timeout: 10_000 }).toBe(false);
});

test("a window started from a terminal leaves the login shell unasked", async () => {
  const { app, folder } = await launchWithShell("touch FOLDER/asked", "xterm");
  await openSettings(app);
  await app.get("article", "Qwen").shows("Not installed");
  expect(existsSync(join(folder, "asked"))).toBe(false);
});

test("the terminal's hook is added after a preview, and switching it off restores the settings", async () => {
  const app = await launch();
  const [claude, gemini] = [".claude", ".gemini"].map((folder) => join(dirname(app.home), folder, "settings.json"));
  const original = '{\n  "model": "opus"\n}\n';
  for (const [path, text] of Object.entries({ [claude]: original, [gemini]: "{,}" })) {
    await mkdir(dirname(path));
    await writeFile(path, text);
  }
  await program(join(app.programs, "codex"), "");
  await openSettings(app);
  const toggle = app.get("switch", "Enforce rules in the terminal");
  const dialog = app.get("dialog", "Enforce rules in the terminal");
  await app.get("article", "Gemini in the terminal").shows("is not valid JSON");
  await toggle.click();
  await dialog.get("region", "Claude").shows("hook claude");
  await dialog.get("region", "Codex").shows("once you trust it");
  await app.screenshot("terminal-preview");
  await dialog.get("button", "Cancel").click();
  expect(await readFile(claude, "utf8")).toBe(original);

  await toggle.click();
  await dialog.get("button", "Add the hook").click();
  await app.get("article", "Claude in the terminal").shows("Has the hook");
  expect(await readFile(claude, "utf8")).toContain("hook claude");
  await app.screenshot("terminal-hooks");

  await toggle.click();
  await expect.poll(() => toggle.attribute("aria-checked")).toBe("false");
  expect(await readFile(claude, "utf8")).toBe(original);
  expect(await readFile(gemini, "utf8")).toBe("{,}");
});
