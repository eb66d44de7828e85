import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type App, launch, tag } from "../support/app";

const range = (length: number) => Array.from({ length }, (_, index) => index + 1);
const read = (step: number) => ({ tool: { title: `Read ${step}`, kind: "read", path: `${step}.txt` } });
const paragraphs = (name: string, count: number) => range(count).map((line) => `${name} ${line}.\n`);

/** Which numbered paragraphs are in sight, and how many are mounted at all. */
const survey = (app: App) =>
  app.transcript.evaluate((log) => {
    const frame = log.getBoundingClientRect();
    const mounted = [...log.querySelectorAll<HTMLElement>(".markdown")];
    const inSight = mounted.filter((block) => {
      const { top, bottom } = block.getBoundingClientRect();
      return bottom > frame.top && top < frame.bottom;
    });
    return { mounted: mounted.length, inSight: inSight.map((block) => block.innerText.trim()) };
  });

const inSight = async (app: App) => (await survey(app)).inSight;

/** Scrolls by less than a screen at a time until `goal` is in sight, and returns every paragraph that came by. */
async function scrollUntil(app: App, pixels: number, goal: string): Promise<string[]> {
  const seen = new Set<string>();
  while (!seen.has(goal)) {
    const { mounted, inSight } = await survey(app);
    expect(mounted).toBeLessThan(60);
    for (const text of pixels < 0 ? inSight.reverse() : inSight) if (text) seen.add(text);
    await app.transcript.evaluate(async (log, by) => {
      log.scrollBy(0, by);
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    }, pixels);
  }
  return [...seen];
}

test("a long session stays windowed, and pages both ways without skipping a row", async () => {
  const steps = range(200).flatMap((step) => [read(step), { say: `Step ${step}.` }]);
  const flag = { say: tag("knowledge.flag", { summary: "An early find." }) };
  const app = await launch({ turns: [{ steps: [flag, ...steps] }] });
  const all = range(200).map((step) => `Step ${step}.`);
  await app.say("Go.");
  await app.replied("Step 200.");

  expect(await scrollUntil(app, -400, "Step 1.")).toEqual(all.toReversed());
  expect(await scrollUntil(app, 400, "Step 200.")).toEqual(all);

  await app.rail.get("button", "An early find.").click();
  await app.get("button", "Capture").appears();
  await expect.poll(() => inSight(app)).toContain("Step 1.");
  await app.click("Jump to the end");
  await expect.poll(() => inSight(app)).toContain("Step 200.");
});

test("what the user is reading stays put while the stream outgrows the viewed range", async () => {
  const steps = (from: number, count: number) =>
    range(count).flatMap((step) => [read(from + step), { say: `Step ${from + step}.` }, { pauseMs: 10 }]);
  const done = { agenda: [["All sent", "completed"]] };
  const app = await launch({ turns: [{ steps: [...steps(0, 60), { waitFor: "more" }, ...steps(60, 160), done] }] });
  await app.say("Go.");
  await expect.poll(() => inSight(app)).toContain("Step 60.");
  await scrollUntil(app, -200, "Step 40.");
  const reading = await inSight(app);

  await writeFile(join(app.project, "more"), "");
  await app.rail.shows("All sent");
  await expect.poll(() => inSight(app)).toEqual(reading);
  await app.click("Jump to the end");
  await expect.poll(() => inSight(app)).toContain("Step 220.");
});

test("a run of calls longer than the viewed range can be paged past", async () => {
  const app = await launch({ turns: [{ steps: [{ say: "Before." }, ...range(270).map(read), { say: "After." }] }] });
  await app.say("Go.");
  await app.replied("After.");
  await app.click("Show earlier");
  await app.transcript.shows("Before.");
  await app.click("Show later");
  await app.transcript.shows("After.");
});

test("the stream is followed only at the bottom, and moves neither selection nor focus", async () => {
  const steps = [
    { say: paragraphs("First", 80), chunk: 40, delayMs: 2 },
    { waitFor: "second" },
    { say: ["", ...paragraphs("Second", 80)], chunk: 40, delayMs: 2 },
    { agenda: [["Second part sent", "completed"]] },
    { waitFor: "third" },
    { say: ["", ...paragraphs("Third", 80), ""], chunk: 40, delayMs: 2 },
    { say: "A growing" },
    { waitFor: "last" },
    { say: " paragraph ends here.", chunk: 2, delayMs: 5 },
  ];
  const app = await launch({ turns: [{ steps }] });
  const release = (part: string) => writeFile(join(app.project, part), "");
  await app.say("Go.");
  await expect.poll(() => inSight(app)).toContain("First 80.");

  await scrollUntil(app, -300, "First 30.");
  const reading = await inSight(app);
  await release("second");
  await app.rail.shows("Second part sent");
  expect(await inSight(app)).toEqual(reading);

  await app.click("Jump to the end");
  await app.resize(800, 600);
  await app.resize(1360, 860);
  await app.composer.type("Typing");
  await release("third");
  await expect.poll(() => inSight(app)).toContain("A growing");
  expect(await app.composer.evaluate((area) => area === document.activeElement)).toBe(true);

  await app.transcript.evaluate((log) => {
    const text = [...log.querySelectorAll(".markdown p")].at(-1)?.firstChild as Text;
    getSelection()?.setBaseAndExtent(text, 2, text, 9);
  });
  await release("last");
  await app.replied("A growing paragraph ends here.");
  expect(await app.transcript.evaluate(() => getSelection()?.toString())).toBe("growing");
});
