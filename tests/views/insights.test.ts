import { expect, test } from "vitest";
import { serve } from "../jfyi/standalone";
import { launch } from "../support/browser";

const ACCENT = { light: "29,112,73", dark: "111,207,154" };

/** Runs in the page. How far across the chart, from 0 to 1, a colour is first drawn. */
function firstDrawn(chart: HTMLElement, colour: string) {
  const canvas = chart.querySelector("canvas");
  const context = canvas?.getContext("2d");
  if (!canvas || !context) return null;
  for (let x = 0; x < canvas.width; x++) {
    if (`,${context.getImageData(x, 0, 1, canvas.height).data},`.includes(`,${colour},255,`)) return x / canvas.width;
  }
  return null;
}

async function openInsights() {
  const app = await launch();
  const jfyi = await serve(app.home);
  const record = (agent_name: string, session_id: string, more: object = {}) =>
    jfyi.tool("record_interaction", { agent_name, session_id, prompt: "Mend the pump", response: "Done", ...more });
  await app.click("Insights");
  return { app, jfyi, record, page: app.get("main") };
}

test("every rate has its count, and what was not measured is no data", async () => {
  const { app, record, page } = await openInsights();
  await page.shows("No data yet");
  expect(await page.text()).not.toContain("%");

  await record("Claude", "pump");
  await app.get("region", "Agents").shows("0% (0 of 1)");
  await app.get("region", "Time to correct").shows("No data");

  await record("Codex", "valve");
  await record("Codex", "valve");
  await record("Codex", "valve", { was_corrected: true, correction_latency_s: 45, correction_reason: "Wrong file" });
  await page.shows("25%\n1 of 4 corrected");
  await expect
    .poll(app.get("region", "Agents").text)
    .toMatch(/Claude.+0% \(0 of 1\)\s+100\.0%\s+0\.00\s+No data.+Codex.+33% \(1 of 3\)\s+66\.7%\s+0\.25\s+45 s/s);
  await expect.poll(app.get("region", "Time to correct").text).toMatch(/10–30 s\s+0 of 1\s+30–60 s\s+1 of 1/);
  await app.get("region", "Recent corrections").shows("Wrong file");
});

test("the chart leaves days without data empty, follows the theme and has a table", async () => {
  const { app, record } = await openInsights();
  const trend = app.get("region", "Correction rate over time");
  await record("Claude", "pump", { was_corrected: true });

  await app.get("radio", "Light").click();
  await expect.poll(() => trend.evaluate(firstDrawn, ACCENT.light)).toBeGreaterThan(0.85);
  await app.get("radio", "Dark").click();
  await expect.poll(() => trend.evaluate(firstDrawn, ACCENT.dark)).toBeGreaterThan(0.85);

  await app.click("Show as a table");
  await expect.poll(trend.text).toMatch(/Day\s+Corrected\s+\w+ \d+\s+100% \(1 of 1\)\s*$/);
});

test("a session shows what is kept of it, which can be deleted", async () => {
  const { app, jfyi, record, page } = await openInsights();
  const id = "valve/3 #2?";
  await record("Claude", "pump");
  await record("Codex", id, { was_corrected: true, correction_reason: "Wrong file" });
  await jfyi.tool("remember_short_term", { session_id: id, key: "branch", value: "pace-valves" });

  await app.click("See session");
  await app.get("heading", id).appears();
  await page.shows("No data\nneeds 4 responses");
  await app.get("region", "Corrections").shows("Wrong file");
  await app.get("region", "Short-term memory").shows("pace-valves");

  for (let more = 0; more < 3; more++) await record("Codex", id);
  await page.shows("75.0%\n1 of 4 corrected");
  await page.shows("Improving");
  await app.get("region", "Summaries").shows("Mend the pump");
  await app.click("Delete excerpts");
  await app.get("dialog").get("button", "Delete").click();
  await app.get("region", "Summaries").shows("No summaries");

  await app.click("Delete session data");
  for (const lost of ["notes of your corrections", "artifacts"]) await app.get("dialog").shows(lost);
  await app.get("dialog").get("button", "Delete").click();
  await app.get("region", "Sessions").shows("pump");
  expect(await page.text()).not.toContain("Codex");
  expect(await jfyi.get(`/sessions/${encodeURIComponent(id)}/memory`)).toMatchObject({ short_term: [] });
});
