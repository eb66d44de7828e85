import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { App } from "../support/app";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";
import { eventually } from "../support/webdriver";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const turns = [
  { word: "wait", steps: [{ say: "Waiting." }, { hang: true }] },
  { word: "hold", steps: [{ say: "Holding." }, { waitFor: "release" }] },
  { steps: [{ update: { sessionUpdate: "usage_update", used: 34, size: 100 } }, { say: "Got it." }] },
];

const select = (id: string, values: string[]) => ({
  id,
  name: id,
  category: id,
  type: "select",
  currentValue: values[0],
  options: values.map((value) => ({ value, name: value })),
});

const expectDraft = (app: App, text: string) => eventually(async () => expect(await app.composer.value()).toBe(text));

const lastPromptEnds = (app: App, text: string) =>
  eventually(async () => expect((await app.prompts()).at(-1)?.slice(-text.length)).toBe(text));

/** Says whether the web view was kept from opening the file. */
const drop = (app: App, name: string) =>
  app.sidebar.evaluate(
    (target, file) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(atob(file.data), (byte) => byte.charCodeAt(0))], file.name));
      return !target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    { name, data: PIXEL },
  );

test("typing starts the agent, whose commands and options work before the first message", async () => {
  const options = [
    select("model", ["Small", "Large"]),
    select("mode", ["Ask before edits", "Accept edits"]),
    { id: "fast", name: "Fast", type: "boolean", currentValue: false },
  ];
  const commands = [{ name: "review", description: "Review a file", input: { hint: "path" } }];
  const app = await launch({ turns, script: { options, commands } });
  await app.saveOutside("docs/valve notes.md", "Slow.");
  expect(await app.received("initialize").catch(() => [])).toEqual([]);

  await app.composer.type("/rev");
  await app.get("listbox", "Commands").shows("Review a file");
  await app.press(KEYS.tab);
  await app.composer.type("@valve");
  await app.get("listbox", "Files").shows("valve notes.md");
  await app.composer.evaluate((area) =>
    area.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", keyCode: 229, bubbles: true })),
  );
  await expectDraft(app, "/review @valve");
  await app.press(KEYS.enter);
  await expectDraft(app, '/review @"docs/valve notes.md" ');

  await app.get("combobox", "model").evaluate((model) => {
    (model as HTMLSelectElement).value = "Large";
    model.dispatchEvent(new Event("change", { bubbles: true }));
  });
  await app.get("main").shows("Large");
  await app.click("More options");
  await app.get("switch", "Fast").click();
  await eventually(async () =>
    expect(await app.received("session/set_config_option")).toMatchObject([{ value: "Large" }, { value: true }]),
  );
  await app.click("Send");
  await app.replied("Got it.");
  await app.get("main").shows("34% of context");
  expect(await app.received("session/new")).toHaveLength(1);
});

test("a draft's attachment survives a kill, and can be sent alone", async () => {
  const app = await launch({ turns });
  await app.say("Hello.");
  await app.replied("Got it.");
  expect(await drop(app, "leaf.png")).toBe(true);
  await drop(app, "stem.png");
  await app.click("Remove stem.png");
  await app.get("img", "leaf.png").appears();
  await app.restart();
  await app.get("img", "leaf.png").appears();
  await app.click("Send");
  await app.get("button", "Remove leaf.png").disappears();
  await eventually(async () => expect(await app.prompts()).toHaveLength(2));
  expect(JSON.stringify((await app.received("session/prompt"))[1])).not.toContain("stem.png");
});

test("files and long texts are pasted, files are picked, and one that is too large is refused by name", async () => {
  const app = await launch({ turns });
  await app.composer.evaluate((area) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File(["Pasted."], "pasted.txt"));
    area.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));

    const picked = new DataTransfer();
    picked.items.add(new File([new Uint8Array(21 * 1024 * 1024)], "huge.bin"));
    picked.items.add(new File(["Picked."], "picked.txt"));
    const picker = document.querySelector("input[type=file]") as HTMLInputElement;
    picker.files = picked.files;
    picker.dispatchEvent(new Event("change", { bubbles: true }));
  });
  await app.get("alert").shows("huge.bin is larger than 20 MB");
  await app.get("button", "Remove picked.txt").appears();
  await app.click("Send");
  await app.replied("Got it.");
  expect(JSON.stringify(await app.received("session/prompt"))).toMatch(/pasted\.txt.*picked\.txt/);

  const log = "INFO pump flow=12.5 l/min état=steady\n".repeat(40_000);
  const wentIntoText = await app.composer.evaluate((area, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text ?? "");
    return area.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, log);
  expect(wentIntoText).toBe(false);
  await app.get("button", "Remove pasted-text.txt").appears();
  await app.click("Send");
  const link = async () =>
    (await app.received<{ prompt: { uri?: string }[] }>("session/prompt"))[1]?.prompt.at(-1)?.uri;
  await expect.poll(link).toMatch(/pasted-text\.txt$/);
  expect((await readFile(new URL(String(await link())), "utf8")) === log).toBe(true);
});

test("history never loses the draft", async () => {
  const app = await launch({ turns });
  await app.say("First.");
  await app.replied("Got it.");
  await app.composer.type(`Unsent${KEYS.home}${KEYS.up}`);
  await expectDraft(app, "First.");
  await app.press(KEYS.down);
  await expectDraft(app, "Unsent");
  await app.press(KEYS.home);
  await app.press(KEYS.up);
  await expectDraft(app, "First.");
  await app.say(" Again.");
  await lastPromptEnds(app, "First. Again.");
  await expectDraft(app, "Unsent");
});

test("a queued message is edited and sent now, and a late edit goes to the composer", async () => {
  const app = await launch({ turns });
  const edit = app.get("textbox", "Queued message");
  const queue = app.get("region", "Queue");
  await app.say("wait");
  await app.transcript.shows("Waiting.");
  await app.say("ho");
  await queue.get("button", "Edit").click();
  await edit.type(`ld${KEYS.enter}`);
  await queue.shows("hold");
  await app.click("Send now");
  await app.transcript.shows("Holding.");

  await app.say("Early");
  await queue.get("button", "Edit").click();
  await edit.type(" and late");
  await app.saveOutside("release", "");
  await lastPromptEnds(app, "Early");
  await expectDraft(app, "Early and late");
});

test("Ctrl+Enter interrupts a turn", async () => {
  const app = await launch({ turns });
  await app.say("wait");
  await app.transcript.shows("Waiting.");
  await app.composer.type("Urgent.");
  await app.press(KEYS.control, KEYS.enter);
  await app.replied("Got it.");
  await lastPromptEnds(app, "Urgent.");
});

test("a session starts in a new worktree, after a set-up command that is remembered", async () => {
  const app = await launch({ turns, repository: true });
  await app.get("checkbox", "In a new worktree").click();
  await app.get("textbox", "Set-up command").type("touch ready");
  await app.say("Hello.");
  await app.replied("Got it.");
  const folders = (await app.received<{ cwd: string }>("session/new")).map(({ cwd }) => cwd);
  const worktrees = folders.filter((folder) => folder !== app.project);
  expect(worktrees.map((folder) => existsSync(join(folder, "ready")))).toEqual([true]);
  expect(existsSync(join(app.project, "ready"))).toBe(false);

  await app.kill();
  await app.open([app.project]);
  await app.get("checkbox", "In a new worktree").click();
  expect(await app.get("textbox", "Set-up command").value()).toBe("touch ready");
});

test("a missing agent is offered for installing, and a drop on another page opens nothing", async () => {
  const app = await launch();
  await app.get("button", /^Install/).appears();
  await app.click("Manage agents");
  await app.composer.disappears();
  expect(await drop(app, "leaf.png")).toBe(true);
});
