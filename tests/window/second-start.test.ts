import { execFile } from "node:child_process";
import { mkdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { type App, launch } from "../support/app";

/** Rejects unless it exits with 0. It could not open a window of its own, since the display is made up. */
const startAgain = (app: App, args: string[]) =>
  promisify(execFile)(app.scripted.command, args, {
    cwd: dirname(app.project),
    env: { FROND_HOME: app.home, DISPLAY: "none" },
  });

test("a second frond opens its folder in the running window, also after a kill", async () => {
  const app = await launch({ turns: [{ steps: [{ say: "Got it." }] }], agents: { Other: { command: "true" } } });
  const folder = app.get("textbox", "Folder");
  const meadow = join(dirname(app.project), "meadow");
  await mkdir(meadow);
  await app.say("Hello.");
  await app.replied("Got it.");

  await startAgain(app, ["meadow", "--agent", "Other"]);
  await expect.poll(folder.value).toBe(meadow);
  await expect.poll(app.get("combobox", "Agent").value).toBe("Other");
  await startAgain(app, [app.project]);
  await expect.poll(folder.value).toBe(app.project);
  expect((await stat(join(app.home, "window"))).mode & 0o777).toBe(0o700);

  await app.restart();
  await app.transcript.shows("Got it.");
  await startAgain(app, [meadow]);
  await expect.poll(folder.value).toBe(meadow);
});

test("a display that cannot be reached is named", async () => {
  const app = await launch({ turns: [] });
  const env = { FROND_HOME: join(app.home, "other"), DISPLAY: "none" };
  const started = promisify(execFile)(app.scripted.command, [], { env });
  await expect(started).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining("Cannot reach the display") });
});
