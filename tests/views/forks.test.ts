import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { App } from "../support/app";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

const edit = (text: string) => ({ edit: { path: "valves.toml", text } });
const TURNS = [
  { word: "Open", steps: [edit("open = true\n"), { say: "Opened." }] },
  { word: "Flood", steps: [edit("open = true\nflood = true\n"), { say: "Flooded." }] },
  { when: "Review the changes", steps: [{ say: "One thing.\n\n- valves.toml:1: say which valve" }] },
  { steps: [{ say: "Understood." }] },
];

async function addAgent(app: App, name: string, turns: object[]) {
  const script = join(app.home, `${name}.json`);
  await writeFile(script, JSON.stringify({ turns }));
  const other = { ...app.scripted, args: ["scripted-agent", script] };
  await writeFile(app.settings, JSON.stringify({ agent_servers: { Scripted: app.scripted, [name]: other } }));
}

test("an edited message takes the files back, says that a recap was used, and leads to what it replaced", async () => {
  const app = await launch({ turns: TURNS });
  await app.say("Open");
  await app.replied("Opened.");
  await app.say("Flood");
  await app.replied("Flooded.");
  await app.transcript.evaluate((log) =>
    [...log.querySelectorAll<HTMLElement>("[aria-label='Edit and send again']")].at(-1)?.click(),
  );
  await app.get("dialog").shows("Undo the changes to 1 file since then");
  await app.write(" gently");
  await app.screenshot("rewind-dialog");
  expect(await app.findings()).toEqual([]);
  await app.press(KEYS.enter);
  await app.replied("Understood.");
  expect(await app.transcript.text()).toMatch(/Opened\..*recap.*Flood gently|Opened\..*Flood gently.*recap/s);
  expect(await readFile(join(app.project, "valves.toml"), "utf8")).toBe("open = true\n");
  const prompt = (await app.prompts()).at(-1);
  expect([prompt?.includes("Opened."), prompt?.includes("Flooded.")]).toEqual([true, false]);
  await app.screenshot("rewound");
  await app.transcript.get("button", /^Open/).click();
  await app.transcript.shows("Flooded.");
  await app.screenshot("rewound-old");
});

test("a second agent's findings come back as comments at their lines", async () => {
  const app = await launch({ turns: TURNS });
  await app.say("Open");
  await app.replied("Opened.");
  await addAgent(app, "Other", TURNS);
  await app.click("Review");
  await app.click("Review with…");
  await expect.poll(app.get("combobox", "Reviewer").value).toBe("Other");
  await app.screenshot("second-dialog");
  await app.click("Start the review");
  await app.get("main").shows("1 finding can go");
  await app.screenshot("second-findings");
  await app.click("Add as comments");
  expect(await app.get("article", "valves.toml").get("textbox", "Comment 1").value()).toBe("say which valve");
  await app.click("Send comments");
  await app.replied("Understood.");
  expect((await app.prompts()).at(-1)).toMatch(/valves\.toml.*open = true.*say which valve/s);
});

test("tries are compared side by side, and Insights counts the one that is kept", async () => {
  const app = await launch({ turns: TURNS, repository: true });
  await addAgent(app, "Other", [{ steps: [edit("open = 1\nslowly = 1\n"), { say: "Opened slowly." }] }]);
  await app.composer.type("Open");
  await app.click("Try with…");
  await app.get("checkbox", "Other").click();
  await app.screenshot("tries-dialog");
  await app.click("Start 2 tries");
  const [own, other] = [app.get("region", "Scripted"), app.get("region", "Other")];
  await own.shows("open = true");
  await other.shows("slowly = 1");
  await other.get("status").shows("Done");
  expect(existsSync(join(app.project, "valves.toml"))).toBe(false);
  await app.screenshot("tries");
  expect(await app.findings()).toEqual([]);
  await other.get("button", "Keep").click();
  await app.screenshot("tries-keep");
  await app.click("Keep it");
  await app.transcript.shows("Opened slowly.");
  expect(app.git("worktree", "list").trim().split("\n")).toHaveLength(2);
  await app.screenshot("tries-kept");
  await app.click("Insights");
  await expect.poll(app.get("main").text).toMatch(/Other\s+1 of 1 try\s+Scripted\s+0 of 1 try/);
  await app.screenshot("tries-insights");
});

test("a message joins the running turn, and a limit that is near is shown with its reset", async () => {
  const limit = {
    status: "allowed",
    rateLimitType: "five_hour",
    utilization: 0.9,
    resetsAt: Math.floor(Date.now() / 1000) + 600,
  };
  const usage = { update: { sessionUpdate: "usage_update", used: 1, size: 9, _meta: { "_claude/rateLimit": limit } } };
  const app = await launch({
    script: { steering: "injected" },
    turns: [{ steps: [usage, { say: "Waiting." }, { hang: true }] }],
  });
  await app.say("Wait");
  await app.transcript.shows("Waiting.");
  await app.get("main").shows("You have used 90% of your 5-hour limit. It resets");
  await app.say("Later");
  await app.composer.type("Gently");
  await app.screenshot("steer");
  await app.press(KEYS.alt, KEYS.enter);
  await app.transcript.shows("Added to the running turn");
  await app.click("Add to this turn");
  await expect.poll(async () => JSON.stringify(await app.received("_session/steering"))).toMatch(/Gently.*Later/);
  expect(await app.prompts()).toHaveLength(1);
});
