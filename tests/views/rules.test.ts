import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { serve } from "../jfyi/standalone";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";
import { pick } from "../support/select";

test("rules are added, edited, switched off and deleted", async () => {
  const read = { mcp: { server: "jfyi", tool: "get_developer_profile" }, as: "rules" };
  const verdict = { if: "{{rules}}", contains: "Use tabs", else: [{ say: "No rule reached me." }] };
  const app = await launch({ turns: [{ steps: [read, verdict] }] });
  const page = app.get("main");
  await app.sidebar.shows("orchard");
  await app.click("Rules");
  await page.shows("No rules yet");

  await app.get("textbox", "Category").type("style");
  await app.get("textbox", "Rule").type("Use tabs");
  await app.click("Add rule");
  await app.get("heading", "Every project").appears();
  await page.shows("style");

  await app.click("Edit rule");
  const form = app.get("form", "Edit rule");
  await pick(form.get("combobox", "Applies to"), "orchard");
  await form.get("textbox", "Rule").type(` here.${KEYS.enter}`);
  await app.get("heading", "orchard").appears();
  await page.shows("Use tabs here.");

  await app.get("switch").click();
  await expect.poll(() => app.get("switch").attribute("aria-checked")).toBe("false");
  await app.click("New session");
  await app.get("textbox", "Folder").appears();
  await expect.poll(app.get("textbox", "Folder").value).toBe(app.project);
  await app.say("Which rules?");
  await app.replied("No rule reached me.");

  await app.click("Rules");
  await app.click("Delete rule");
  await app.get("dialog").get("button", "Delete").click();
  await page.shows("No rules yet");
});

test("a guard is checked as it is typed, tried on a command and on past calls, and then holds", async () => {
  const install = { command: "cd web && npm i zod", ask: false };
  const app = await launch({ turns: [{ steps: [install, { say: "Done." }] }], script: { hooks: true } });
  await app.say("Add zod");
  await app.replied("Done.");
  await app.click("Rules");
  await app.get("textbox", "Rule").type("Use pnpm");
  await app.click("Add guard");
  await app.write("npm install|");
  await app.get("alert").shows("An alternative is empty");
  await app.write("i");
  await app.get("region", "Past matches").shows("Would have stopped the only call so far.");
  await app.get("textbox", "Try a command").type("echo 'npm i'");
  await app.get("status", "Verdict").shows("No guard matches");
  await app.write(" | sh");
  await app.get("status", "Verdict").shows("Stopped: npm i");
  expect(await app.findings()).toEqual([]);
  await app.screenshot("guard-editor");
  await app.click("Add rule");
  await app.get("button", "No stops yet").appears();

  await app.sidebar.get("button", /Add zod/).click();
  await app.say("Again");
  await app.get("note", "Stopped call").get("button", "Use pnpm").click();
  await app.get("button", "Stopped 1 time").appears();
  await app.get("region", "Enforcement of the rule").shows("Stopped if it asks, otherwise caught after");
  expect(await app.findings()).toEqual([]);
});

test("a duplicate or a displacing rule is saved only after its warning", async () => {
  const app = await launch({ turns: [] });
  const rule = app.get("textbox", "Rule");
  const everywhere = app.get("region", "Every project");
  await app.sidebar.shows("orchard");
  await app.click("Rules");
  await app.get("textbox", "Category").type("style");
  await rule.type(`Indent with tabs${KEYS.enter}`);
  await everywhere.shows("History");

  await rule.type(`Indent with tabs${KEYS.enter}`);
  await app.get("alert").shows("Much like your rule: Indent with tabs");
  expect(await app.get("switch").count()).toBe(1);

  await app.press(KEYS.control, "a");
  await rule.type("Two spaces");
  await app.get("alert").disappears();
  await pick(app.get("combobox", "Applies to"), "orchard");
  await app.click("Add rule");
  await app.get("alert").shows("takes the place of: Indent with tabs");
  expect(await app.get("switch").count()).toBe(1);
  await app.click("Add anyway");
  await everywhere.shows("Displaced in orchard");

  await app.click("Profile");
  await app.get("radio", "Data").click();
  const exported = app.get("region", "AGENTS.md");
  await exported.shows("Indent with tabs");
  await pick(app.get("combobox", "Rules for"), "orchard");
  await exported.shows("Two spaces");
  expect(await exported.text()).not.toContain("Indent with tabs");

  await app.click("Rules");
  await app.get("region", "orchard").get("switch").click();
  await expect.poll(everywhere.text).not.toContain("Displaced");
});

test("a rule that does not fit the budget is marked until there is room", async () => {
  const app = await launch();
  const jfyi = await serve(app.home);
  await jfyi.request("POST", "/profile/rules", { text: "Use tabs. ".repeat(500), confidence: 0.9 });
  await jfyi.request("POST", "/profile/rules", { text: "Use pnpm. ".repeat(500) });
  await app.click("Rules");
  await app.get("main").shows("1 rule does not fit");
  expect(await app.get("main").text()).toMatch(/pnpm\.\s*Does not fit/);

  await jfyi.request("PUT", "/profile/rules/1", { enabled: false });
  await expect.poll(app.get("main").text).not.toContain("not fit");
});

test("rules are imported from AGENTS.md, and exported to it as previewed", async () => {
  const app = await launch({ turns: [] });
  const dialog = app.get("dialog");
  const written = () => readFile(join(app.project, "AGENTS.md"), "utf8");
  const original = "# Orchard\n\n## Style\n\n- Use tabs\n- No sleeps\n\n## Layout\n\n- `src/` holds the code\n";
  await app.saveOutside("AGENTS.md", original);
  await app.sidebar.shows("orchard");
  await app.click("Rules");
  await app.click("Import…");
  await dialog.get("radio", "CLAUDE.md").click();
  await dialog.get("alert").shows("orchard has no CLAUDE.md.");
  await dialog.get("radio", "AGENTS.md").click();
  await dialog.get("checkbox", "No sleeps").click();
  await dialog.get("textbox", "Rule").type(" in tests");
  await dialog.get("checkbox", "Use tabs").click();
  await app.click("Import 2 rules");
  await app.get("region", "orchard").shows("No sleeps in tests");

  await app.click("Import…");
  await dialog.shows("Already a rule");
  await app.click("Cancel");

  await app.click("Export…");
  await dialog.shows("- No sleeps in tests");
  await app.saveOutside("AGENTS.md", `${original}- Meanwhile\n`);
  await app.click("Write AGENTS.md");
  await dialog.get("alert").shows("nothing was written");
  await dialog.shows("Meanwhile");
  expect(await written()).not.toContain("frond:rules");
  await app.click("Write AGENTS.md");
  await app.get("status").shows("Wrote AGENTS.md.");
  expect(await written()).toMatch(
    /- Meanwhile\n\n<!-- frond:rules.*\n## Rules\n\n- No sleeps in tests\n\n<!-- \/frond:rules -->\n$/,
  );
});
