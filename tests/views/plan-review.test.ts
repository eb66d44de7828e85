import { expect, test } from "vitest";
import { KEYS } from "../support/locator";
import { planOnDisk, reviewPlan, writePlan } from "../support/plans";

const STEPS = "Fill it.\n\nSleep 40 ms.\n\nStart it.";

test("comments from both views go as one request, and the revision opens on its changes", async () => {
  const app = await reviewPlan(STEPS);
  await app.get("document").shows("Draft · Prime it.");
  await app.get("document").shows("Sleep 40 ms.");
  await app.get("document").evaluate((page) => page.focus());
  await app.press(KEYS.down);
  await app.press(KEYS.down);
  await app.press(KEYS.down);
  await app.press(KEYS.control, "l");
  await app.write(`no sleeps${KEYS.enter}`);
  // The focus is back in the plan.
  await app.press(KEYS.down);
  await app.press(KEYS.tab);
  await app.press(KEYS.enter);
  await app.write("never mind");

  await app.append("check it");
  await app.press(KEYS.shift, KEYS.home);
  await app.click("Comment on the selection");
  await app.write("how");
  await app.click("Comment on the whole plan");
  await app.write("be brief");
  await app.click("Remove comment 2");
  await app.get("textbox", "Comment 1").type(" please");
  await app.get("button", "Request changes").doubleClick();

  await app.replied("Revised.");
  await app.get("article", "Changes requested").appears();
  const prompts = await app.prompts();
  expect(prompts).toHaveLength(2);
  expect(prompts[1]).toContain(
    "1. On:\n> Sleep 40 ms.\nno sleeps please\n\n2. On:\n> check it\nhow\n\n3. On the whole plan:\nbe brief\n<",
  );
  expect(await planOnDisk(app)).toMatch(/status: draft.*check it/s);

  await writePlan(app, "Fill it.\n\nUse a timer.\n\nStart it.");
  await app.click("Review plan");
  const lines = (page: HTMLElement, kind: string) =>
    [...page.querySelectorAll(`[data-line=${kind}]`)].map((line) => line.textContent);
  expect(await app.get("document", "Changes").evaluate(lines, "added")).toEqual(["Use a timer."]);
  expect(await app.get("document", "Changes").evaluate(lines, "removed")).toEqual(["Sleep 40 ms.", "check it"]);
  expect(await app.get("textbox", /^Comment/).count()).toBe(0);
});

test("an unsent comment outlasts closing, another page, a conflict, a restart and approval", async () => {
  const app = await reviewPlan();
  const comment = app.get("textbox", "Comment 1");
  // With nothing to send, it asks for a comment.
  await app.click("Request changes");
  await app.write("half a thought");
  await app.click("Close editor");
  await app.click("Review plan");
  await app.click("Profile");
  await app.click(/^Make a plan/);
  await app.append("mine");
  await writePlan(app, "Theirs.");
  await app.click("Use the disk version");
  expect(await comment.value()).toBe("half a thought");

  await app.restart();
  await app.click("Review plan");
  expect(await comment.value()).toBe("half a thought");
  await app.click("Approve");
  await app.get("dialog", "Approve without your comments?").get("button", "Approve anyway").click();
  await app.replied("Implementing.");
  expect((await app.prompts()).join()).not.toContain("half a thought");
  await app.get("article", "Plan approved").get("button", "Open").click();
  expect(await comment.value()).toBe("half a thought");
});

test.for([0, 250])("a double click on Approve, %i ms apart, approves once", async (pause) => {
  const app = await reviewPlan();
  await app.get("button", "Approve").doubleClick(pause);
  await app.replied("Implementing.");
  expect(await app.prompts()).toHaveLength(2);
  expect(await app.get("alert").count()).toBe(0);
});

test("approval can take the agent out of its read-only mode", async () => {
  const app = await reviewPlan("Fill it.", { modes: ["plan", "ask", "edit"] });
  await app.get("combobox", "Mode after approval").evaluate((element) => {
    (element as HTMLSelectElement).value = "edit";
    element.dispatchEvent(new Event("change"));
  });
  await app.click("Approve");
  await app.replied("Implementing.");
  expect(await app.received("session/set_mode")).toMatchObject([{ modeId: "edit" }]);
});
