import { expect, test } from "vitest";
import { launch } from "../support/app";
import { KEYS } from "../support/locator";

test("rules are added, edited, switched off and deleted", async () => {
  const read = { mcp: { server: "jfyi", tool: "get_developer_profile" }, as: "rules" };
  const verdict = { if: "{{rules}}", contains: "Use tabs", else: [{ say: "No rule reached me." }] };
  const app = await launch({ turns: [{ steps: [read, verdict] }] });
  const page = app.get("main");
  await app.sidebar.shows("orchard");
  await app.click("Profile");
  await page.shows("No rules yet.");

  await app.get("textbox", "Category").type("style");
  await app.get("textbox", "Rule").type("Use tabs");
  await app.click("Add rule");
  await app.get("heading", "Every project").appears();
  await page.shows("style");

  await app.click("Edit rule");
  const form = app.get("form", "Edit rule");
  await form.get("combobox", "Applies to").evaluate((select) => {
    (select as HTMLSelectElement).selectedIndex = 1;
    select.dispatchEvent(new Event("change"));
  });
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

  await app.click("Profile");
  await app.click("Delete rule");
  await app.get("dialog").get("button", "Delete").click();
  await page.shows("No rules yet.");
});
