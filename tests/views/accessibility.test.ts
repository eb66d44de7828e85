import { expect, test } from "vitest";
import { launch } from "../support/browser";
import { KEYS, type Role } from "../support/locator";

test("axe-core finds nothing serious in any view, light or dark", async () => {
  const app = await launch();
  const found: string[] = [];
  const check = async (view: string) => found.push(...(await app.findings()).map((finding) => `${view}, ${finding}`));
  async function checkDialog(view: string, role: Role = "dialog") {
    await app.get(role).appears();
    await check(view);
    await app.press(KEYS.escape);
    await app.get(role).disappears();
  }

  await app.get("button", "Take the scripted tour").appears();
  await check("new session");
  await app.click("Take the scripted tour");
  await app.click("Deny and say why");
  await app.write(`we use pnpm here${KEYS.enter}`);
  await app.replied("press Make a rule");
  await app.click("Make a rule");
  await app.get("region", "Rule made").appears();
  await app.say("again");
  await app.replied("to take it back");
  await app.say("valve");
  await app.replied("then send the message");
  await app.click("Create task");
  await app.say("plan");
  await app.replied("press Review plan");
  await app.click("Review plan");
  await app.get("button", "Approve").appears();
  await check("plan");
  await app.editor.get("radio", "Source").click();
  await check("source");
  await app.click("Approve");
  await app.get("article", "Permission request").appears();
  await check("permission request");
  await app.click("Allow");
  await app.click("Capture");
  await app.replied("That is the tour.");
  await app.click("Review entry");
  await app.get("button", "Accept").appears();
  await check("entry");
  await app.click("Accept");
  await app.get("article", "Entry accepted").appears();
  await app.get("button", "Review").first().click();
  await app.get("region", "Changes").shows("scheduler.rs");
  await app.press(KEYS.control, "f");
  await check("changes and find");
  await app.press(KEYS.escape);
  await app.click("Diagnostics");
  await check("diagnostics");
  await app.click(/^Agent knows/);
  await check("told");

  await app.press(KEYS.control, "k");
  await checkDialog("palette");
  await app.get("main").get("button", "Session menu").click();
  await checkDialog("menu", "menu");
  await app.get("main").get("button", "Session menu").click();
  await app.get("menuitem", "Continue with another agent").click();
  await checkDialog("handover");
  await app.click("Keyboard shortcuts");
  await checkDialog("shortcuts");

  const forms = {
    Tasks: "New task",
    Lineage: "",
    Knowledge: "New entry",
    Insights: "",
    Settings: "Add agent",
    Rules: "Edit rule",
  };
  for (const [page, form] of Object.entries(forms)) {
    await app.sidebar.get("button", new RegExp(`^${page}`)).click();
    await app.get("heading", page).first().appears();
    if (form) await app.get("button", form).first().click();
    await check(page);
  }
  await app.click("Export…");
  await checkDialog("export");
  await app.click(/^Profile/);
  for (const tab of ["Notes", "Connect", "Data"]) {
    await app.get("radio", new RegExp(`^${tab}`)).click();
    await check(tab);
  }
  expect(found).toEqual([]);

  await app.get("main").evaluate((main) => void main.append(document.createElement("button")));
  expect(String(await app.findings())).toContain("button-name");
});
