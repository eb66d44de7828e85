import { execFileSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import type { App } from "../support/app";
import { launch } from "../support/app";
import { KEYS } from "../support/locator";

/** Runs in the page. The name of what has the focus, and whether a ring or a text cursor shows it. */
function focused() {
  const control = document.activeElement as HTMLElement;
  const ringed = (element: Element | null) => element !== null && getComputedStyle(element).outlineStyle !== "none";
  return {
    name: (control.ariaLabel ?? control.innerText).split("\n")[0],
    shown: ringed(control) || ringed(control.closest("label")) || control.matches("textarea, [type=text], .divider"),
  };
}

/** Presses Tab until `name` has the focus, which must show at each stop. */
async function tabTo(app: App, name: string) {
  const passed = [];
  while (passed.at(-1) !== name) {
    await app.press(KEYS.tab);
    const stop = await app.get("main").evaluate(focused);
    expect(stop).toEqual({ name: stop.name, shown: true });
    expect(passed.push(stop.name), `Tab never reached ${name}: ${passed}`).toBeLessThan(60);
  }
  return passed;
}

function sql(app: App, statement: string) {
  const program = "import sqlite3, sys; print(sqlite3.connect(sys.argv[1]).execute(sys.argv[2]).fetchall())";
  return execFileSync("python3", ["-c", program, join(app.home, "frond.db"), statement], { encoding: "utf8" });
}

test("the keyboard alone works the window, whose size, zoom, pane and unsaved draft come back", async () => {
  const app = await launch({ turns: [{ steps: [{ say: "Done." }] }] });
  const main = app.get("main");
  const size = () => main.evaluate(() => `${innerWidth}x${innerHeight}`);
  await app.resize(1320, 770);
  for (const title of ["One", "Two"]) {
    await app.press(KEYS.control, "n");
    await app.transcript.disappears();
    await app.write(title + KEYS.enter);
    await app.replied("Done.");
  }

  await app.press(KEYS.control, "/");
  await app.get("dialog", "Keyboard shortcuts").shows("Zoom in");
  await app.press(KEYS.enter);
  await expect.poll(() => main.evaluate(focused)).toMatchObject({ name: "Message" });

  await app.sidebar.get("button", "Search").evaluate((search) => search.focus());
  await tabTo(app, "Two");
  await app.press(KEYS.down);
  await app.press(KEYS.enter);
  await app.get("heading", "One").appears();
  await app.sidebar.get("button", "Search").evaluate((search) => search.focus());
  expect(await tabTo(app, "Tasks")).toEqual(["One", "Session menu", "Tasks"]);
  await tabTo(app, "Diagnostics");
  await app.press(KEYS.enter);
  // The pane takes the focus when it opens, and would take it from an earlier Tab.
  await app.get("region", "Diagnostics").appears();
  await tabTo(app, "Editor width");
  await app.press(KEYS.left);

  sql(app, "CREATE TRIGGER full BEFORE INSERT ON preferences BEGIN SELECT RAISE(ABORT, 'no room'); END");
  await app.composer.type("Mind the frost");
  await app.get("alert").shows("no room");
  sql(app, "DROP TRIGGER full");
  await app.press(KEYS.control, "=");
  await expect.poll(size).toBe("1200x700");
  await expect.poll(() => sql(app, "SELECT * FROM preferences")).toMatch(/^(?=.*Mind the frost)(?=.*zoom)/);

  const gtk = join(dirname(app.home), ".config/gtk-3.0");
  const easing = () => main.evaluate((main) => getComputedStyle(main).animationTimingFunction);
  expect(await easing()).toBe("ease");
  await mkdir(gtk, { recursive: true });
  await writeFile(join(gtk, "settings.ini"), "[Settings]\ngtk-enable-animations=false\n");
  await app.restart();
  await expect.poll(size).toBe("1200x700");
  expect(await app.composer.value()).toBe("Mind the frost");
  expect(await easing()).toMatch(/^step/);
  await app.press(KEYS.control, "0");
  await expect.poll(size).toBe("1320x770");
  await app.click("Diagnostics");
  expect(await app.get("separator", "Editor width").attribute("aria-valuenow")).toBe("56");
  await app.click(/^Close/);
  await app.press(KEYS.control, "-");
  await expect.poll(size).toMatch(/^146\dx85\d$/);
  for (let step = 0; step < 7; step++) await app.press(KEYS.control, KEYS.shift, "+");
  await expect.poll(size).toBe("660x385");
  // WebDriver aims its clicks as if there were no zoom.
  await app.get("button", "Sidebar").type(KEYS.enter);
  await app.sidebar.get("button", "Settings").type(KEYS.enter);
  await app.get("heading", "Settings").appears();
});
