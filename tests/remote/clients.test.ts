import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tag } from "../support/app";
import { type BrowserApp, launch, newLink } from "../support/browser";
import { KEYS } from "../support/locator";

const EDIT = {
  edit: {
    path: "src/valves.ts",
    text: 'export const valves = plan("north", { gapMs: 50, retries: 3, note: "mind the frost" });\n',
  },
  ask: true,
  allowed: [{ say: `${tag("task.create", { title: "Drain the pipes" })}Opened.` }],
};
const TURNS = [
  { word: "Open", steps: [EDIT] },
  { word: "Wait", steps: [{ say: "Waiting." }, { waitFor: "../go" }, { say: " Done waiting." }] },
  { steps: [{ say: "Heard {{prompt}}." }] },
];
const bar = (app: BrowserApp) => app.get("status", "Connection");
const prompts = async (app: BrowserApp) => (await app.prompts()).map((it) => it.split("\n").at(-1));

async function twoDevices(width?: number) {
  const desk = await launch({ turns: TURNS });
  await desk.say("Hello");
  await desk.replied("Heard Hello.");
  const other = await desk.addDevice(width);
  await other.visit(new URL((await desk.address()).pathname, await other.address()).href);
  await other.transcript.shows("Heard Hello.");
  return { desk, other };
}

/** Runs in the page. What reaches past the screen's side, and cannot be scrolled to. */
function overflowing(): string[] {
  const isClipped = (element: Element | null): boolean =>
    element !== null && (getComputedStyle(element).overflowX !== "visible" || isClipped(element.parentElement));
  const all = [...document.body.querySelectorAll("*")].filter((it) => it.checkVisibility());
  return all
    .filter((it) => it.getBoundingClientRect().right > innerWidth + 1 && !isClipped(it.parentElement))
    .map((it) => it.className);
}

test("on a phone: see what needs me, read the diff, answer, confirm a card and send a message", async () => {
  const desk = await launch({ turns: TURNS, repository: true });
  await desk.say("Open");
  await desk.get("article", "Permission request").appears();
  const phone = await desk.addDevice(390);
  const page = phone.get("button", "Sidebar");
  const look = async (name: string) => {
    await phone.screenshot(`phone-${name}`);
    expect([name, await phone.findings(), await page.evaluate(overflowing)]).toEqual([name, [], []]);
  };
  await expect.poll(() => page.evaluate(() => document.title)).toBe("(1) Frond");
  await phone.sidebar.shows("Needs you");
  await look("sidebar");
  await phone.sidebar.get("button", /^Open/).click();
  await phone.get("article", "Permission request").shows("mind the frost");
  await look("request");
  await phone.click("Allow");
  await desk.get("article", "Permission request").disappears();
  await phone.replied("Opened.");
  await look("card");
  await phone.click("Create task");
  await desk.get("button", "Create task").disappears();

  await phone.click("Review");
  await phone.get("region", "Changes").shows("mind the frost");
  await look("review");
  await phone.back();
  await phone.composer.type("Thanks");
  await phone.click("Send");
  await desk.replied("Thanks.");
  await phone.click("Commit");
  await phone.get("textbox", "Commit message").appears();
  await look("commit");

  for (const name of ["Tasks", "Lineage", "Knowledge", "Rules", "Profile", "Insights", "Settings"]) {
    await page.click();
    await phone.sidebar.get("button", new RegExp(`^${name}`)).click();
    await phone.get("heading", name).first().appears();
    await look(name);
  }
  const installable = await phone.chromium?.devtools("Page.getInstallabilityErrors");
  expect(installable).toEqual({ installabilityErrors: [] });
});

test("each view has an address, for Back and reload", async () => {
  const app = await launch({ turns: TURNS });
  await app.say("Hello");
  await app.replied("Heard Hello.");
  const path = async () => (await app.address()).pathname;
  const session = await path();
  await app.click("Show changes");
  await expect.poll(path).toBe(`${session}/changes`);
  await app.reload();
  await app.get("region", "Changes").appears();
  await app.click("Tasks");
  await app.click(/^Profile/);
  await app.get("radio", "Data").click();
  await app.reload();
  await app.get("button", "Export profile").appears();

  for (const wanted of ["/profile/notes", "/tasks", `${session}/changes`, session]) {
    await app.back();
    await expect.poll(path).toBe(wanted);
  }
  await app.transcript.shows("Heard Hello.");
  await app.get("region", "Changes").disappears();
  await app.click("Retry this reply");
  await app.get("dialog").appears();
  await app.back();
  await app.get("dialog").disappears();
  expect(await path()).toBe(session);
  await app.visit(new URL("/sessions/none", await app.address()).href);
  await app.get("alert").shows("That session has been deleted");
});

test("a folder is picked on the engine's machine, a file goes up and a session comes down", async () => {
  const app = await launch({ turns: TURNS });
  await app.saveOutside("pump house/frost.txt", "Mind the frost.");
  await app.click("Browse");
  await app.click("pump house");
  await app.get("dialog").shows("orchard/pump house");
  await app.screenshot("folder-picker");
  await app.click("Use this folder");
  await expect.poll(app.get("textbox", "Folder").value).toBe(join(app.project, "pump house"));

  const input = await app.chromium?.send<object>("/element", { using: "css selector", value: "input[type=file]" });
  await app.chromium?.send(`/element/${Object.values(input ?? {})[0]}/value`, {
    text: join(app.project, "pump house/frost.txt"),
  });
  await app.get("main").shows("frost.txt");
  await app.say("Read it");
  await app.replied("Heard Read it.");
  expect(JSON.stringify(await app.received("session/prompt"))).toContain("Mind the frost.");

  await app.get("main").get("button", "Session menu").click();
  await app.get("menuitem", "Export to Markdown").click();
  const downloads = app.chromium?.downloads ?? "";
  await expect.poll(() => readdir(downloads)).toEqual(["Read-it.md"]);
  expect(await readFile(join(downloads, "Read-it.md"), "utf8")).toContain("Heard Read it.");
});

test("a session out of sight sends a notification", async () => {
  const app = await launch({ turns: TURNS });
  await app.chromium?.devtools("Browser.grantPermissions", { permissions: ["notifications"] });
  await app.say("Wait");
  await app.transcript.shows("Waiting.");
  await app.click("Settings");
  await app.get("region", "Notifications").shows("They are on.");
  await writeFile(join(app.root, "go"), "");
  const shown = () =>
    app
      .get("main")
      .evaluate(async () => (await (await navigator.serviceWorker.ready).getNotifications()).map((it) => it.body));
  await expect.poll(shown).toEqual(["Scripted has ended its turn."]);
});

test("a client that loses its connection says so, keeps its draft and catches up", async () => {
  const { desk, other } = await twoDevices();
  await other.say("Wait");
  await other.transcript.shows("Waiting.");
  other.relay.set("down");
  await bar(other).shows("Not connected");
  await other.say("Later");
  await other.get("alert").shows("this was not sent");
  await other.screenshot("connection-lost");
  await writeFile(join(desk.root, "go"), "");
  await desk.replied("Done waiting.");
  await desk.say("Meanwhile");
  await desk.replied("Heard Meanwhile.");

  other.relay.set("up");
  await bar(other).disappears();
  await other.replied("Heard Meanwhile.");
  expect((await other.transcript.text()).match(/Waiting\. Done waiting\./g)).toHaveLength(1);
  expect(await other.composer.value()).toBe("Later");
  // The draft follows the user to the next device.
  await expect.poll(desk.composer.value).toBe("Later");
  expect(await prompts(desk)).toEqual(["Hello", "Wait", "Meanwhile"]);
});

test("a message whose answer was lost is sent again, and takes effect once", async () => {
  const { desk, other } = await twoDevices();
  other.relay.set("deaf");
  await other.say("Once");
  await desk.replied("Heard Once.");
  await other.get("main").shows("Sending… Once");
  other.relay.set("down");
  await bar(other).appears();
  other.relay.set("up");
  await other.replied("Heard Once.");
  await other.say("Next");
  await other.replied("Heard Next.");
  expect([await prompts(desk), await other.composer.value(), await other.get("alert").count()]).toEqual([
    ["Hello", "Once", "Next"],
    "",
    0,
  ]);
});

test("what two devices typed apart is kept, and a Stop without a connection does not wait for a later turn", async () => {
  const { desk, other } = await twoDevices();
  await desk.say("Wait");
  await other.transcript.shows("Waiting.");
  other.relay.set("down");
  await bar(other).appears();
  await other.click("Stop");
  await other.get("alert").shows("this was not sent");
  await other.composer.type("From the phone");
  await desk.composer.type("From the desk");
  await desk.reload();
  await expect.poll(desk.composer.value).toBe("From the desk");
  other.relay.set("up");
  for (const device of [desk, other]) await expect.poll(device.composer.value).toBe("From the desk\n\nFrom the phone");
  await writeFile(join(desk.root, "go"), "");
  await other.replied("Done waiting.");
});

test("an answer that comes second is told so", async () => {
  const { desk, other } = await twoDevices();
  await desk.say("Open");
  await other.get("button", "Reject").appears();
  other.relay.set("deaf");
  await desk.click("Allow");
  await desk.replied("Opened.");
  await other.click("Reject");
  other.relay.set("down");
  other.relay.set("up");
  await other.replied("Opened.");
  await other.get("alert").shows("Allow");
});

test("a draft that was typed without a connection outlasts the page", async () => {
  const app = await launch({ turns: TURNS });
  await app.say("Hello");
  await app.replied("Heard Hello.");
  await app.composer.type("Mind the pears");
  await app.reload();
  await expect.poll(app.composer.value).toBe("Mind the pears");
  await app.killServer();
  await bar(app).appears();
  await app.composer.type(`${KEYS.backspace.repeat(5)}frost`);
  await app.restart();
  await expect.poll(app.composer.value).toBe("Mind the frost");
});

test("a revoked device is signed out at once, and a link works once", async () => {
  const { desk, other } = await twoDevices();
  await desk.click("Settings");
  const web = desk.get("region", "Web access");
  await expect.poll(web.get("button", "Revoke").count).toBe(2);
  await web.evaluate((section) => [...section.querySelectorAll<HTMLElement>("article button")].at(-1)?.click());
  await other.get("alert").shows("This browser has been signed out.");
  expect(await other.get("main").text()).not.toContain("Hello");
  await other.screenshot("signed-out");

  await other.get("textbox", "Sign-in link").type(desk.server?.link ?? "");
  await other.click("Sign in");
  await other.get("alert").shows("This link has been used");
  await other.reload();
  await other.get("textbox", "Sign-in link").type((await newLink(desk)).href);
  await other.click("Sign in");
  await other.transcript.shows("Heard Hello.");
});

test("the page's content policy lets nothing foreign run, load or connect", async () => {
  const app = await launch({ turns: TURNS });
  const blocked = await app.get("main").evaluate(async (main) => {
    const seen = new Set<string>();
    const all = new Promise((resolve) =>
      addEventListener(
        "securitypolicyviolation",
        (event) => seen.add(event.effectiveDirective).size === 3 && resolve([...seen].sort()),
      ),
    );
    main.append(Object.assign(document.createElement("script"), { textContent: "document.title = 'ran'" }));
    const elsewhere = `http://localhost:${location.port}/icon.png`;
    main.append(Object.assign(new Image(), { src: elsewhere }));
    await fetch(elsewhere).catch(() => {});
    return all;
  });
  expect(blocked).toEqual(["connect-src", "img-src", "script-src-elem"]);
});
