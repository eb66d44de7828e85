import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { serve } from "../jfyi/standalone";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

test("another process's notes reach the inbox, and are edited, deleted and promoted", async () => {
  const app = await launch();
  const jfyi = await serve(app.home);
  const note = (text: string) => jfyi.tool("add_profile_note", { text, category: "tests", agent_name: "Codex" });
  await app.click("Profile");
  await app.get("main").shows("No new notes");

  await note("Dislikes sleeps");
  await app.click("Edit note");
  await app.get("textbox", "Note").type(" in tests");
  await note("Wants a fake clock");
  await note("Likes cats");
  await app.sidebar.shows("3 new");
  await app.get("article", "Likes cats").shows("Codex");
  await app.write("!");
  await app.click("Save note");

  await app.get("article", "Likes cats").get("button", "Delete note").click();
  await app.get("dialog").get("button", "Delete").click();
  await app.sidebar.shows("2 new");

  await app.get("article", "Dislikes sleeps in tests!").get("checkbox").click();
  await app.get("article", "Wants a fake clock").get("checkbox").click();
  await app.click("Promote to a rule");
  const form = app.get("form", "Rule from notes");
  await expect.poll(form.get("textbox", "Rule").value).toBe("Wants a fake clock\nDislikes sleeps in tests!");
  await form.get("button", "Add rule").click();
  await app.get("main").shows("No new notes");
  await app.sidebar.get("button", "Profile").appears();
  await app.get("radio", "In rules 2").click();
  await app.get("article", "Wants a fake clock").appears();

  await app.click("Rules");
  await app.click("History · from 2 notes");
  await app.get("region", "History of the rule").shows("Codex · now");
  expect(await jfyi.get("/profile/rules")).toMatchObject([{ category: "tests", source_note_ids: [1, 2] }]);
});

test("similar corrections make one rule, whose history counts the repeats and leads to them", async () => {
  const app = await launch({
    turns: [{ when: "Use pnpm", steps: [{ say: "Committed." }] }, { steps: [{ say: "Done." }] }],
  });
  async function correct(words: string) {
    await app.transcript.get("status").disappears();
    await app.transcript.evaluate((log) =>
      [...log.querySelectorAll("button")]
        .findLast((button) => button.textContent?.trim() === "Say what was wrong")
        ?.click(),
    );
    await app.write(words + KEYS.enter);
    await expect.poll(async () => (await app.prompts()).at(-1)).toContain(words);
  }
  await app.sidebar.shows("orchard");
  await app.say("Add a dependency");
  await app.replied("Done.");
  await correct("Use pnpm, not npm");
  await correct("Shorter commit subjects");
  await correct("Please use pnpm, not npm");

  await app.click(/^Profile/);
  await app.get("heading", "2 similar notes").appears();
  await app.click("Make one rule");
  const form = app.get("form", "Rule from notes");
  await expect.poll(form.get("combobox", "Applies to").value).toBe(app.project);
  await form.get("button", "Add rule").click();
  await app.sidebar.shows("1 new");
  // The revealed row is marked only briefly, so its text is stored for the test to read.
  await app.sidebar.evaluate((sidebar) =>
    document.addEventListener("animationstart", ({ animationName, target }) => {
      if (animationName === "reveal") sidebar.dataset.revealed = (target as Element).textContent ?? "";
    }),
  );
  await app.get("article", "Shorter commit subjects").get("button", "Add a dependency").click();
  await expect.poll(() => app.sidebar.attribute("data-revealed")).toContain("Committed.");

  await correct("Again: use pnpm, not npm");
  await app.transcript.get("status").disappears();
  await app.press(KEYS.control, "[");
  await app.get("article", "Shorter commit subjects").appears();
  await app.click("Insights");
  await app.get("textbox", "Filter sessions").type("no such title");
  await app.get("region", "Sessions").shows("No session matches");
  await app.press(KEYS.control, "a");
  await app.write("a dep");
  await app.get("region", "Sessions").shows("Add a dependency");
  await app.click(/^Profile/);
  await app.get("article", "Shorter commit subjects").appears();
  await app.click("Rules");
  await app.get("region", "orchard").get("button", "History · from 3 notes").click();
  const history = app.get("region", "History of the rule");
  for (const fact of ["2 similar corrections before", "1 after", "Given to 1 session", "Again: use pnpm"]) {
    await history.shows(fact);
  }
});

test("excerpts are switched off and deleted", async () => {
  const app = await launch();
  const jfyi = await serve(app.home);
  const record = () => jfyi.tool("record_interaction", { agent_name: "Codex", prompt: "Hello", response: "Hi" });
  await record();
  await app.click("Profile");
  await app.get("radio", "Data").click();
  await app.get("switch", "Keep excerpts").click();
  await expect.poll(() => app.get("switch").attribute("aria-checked")).toBe("false");
  await record();

  await app.click("Delete excerpts");
  await app.get("dialog").get("button", "Delete").click();
  await app.get("status").shows("Deleted the excerpts of 1 response.");
});

test("a token made in Connect opens jfyi serve until it is revoked", async () => {
  const app = await launch();
  const jfyi = await serve(app.home);
  const status = async (route: string, token: string) =>
    (await fetch(`${jfyi.url}/api${route}`, { headers: { authorization: `Bearer ${token}` } })).status;
  const overHttp = app.get("region", "Over HTTP");
  await app.click("Profile");
  await app.get("radio", "Connect").click();
  await app.get("region", "On this machine").shows("Text is compared by its words.");
  await app.get("radio", /Gemini/).click();
  await overHttp.shows("YOUR_TOKEN");

  const name = app.get("textbox", "Token name");
  await name.type(`Laptop${KEYS.enter}`);
  await app.get("region", "Your new token").get("button", "Copy").click();
  await name.click();
  await app.press(KEYS.control, "v");
  await expect.poll(name.value).toMatch(/^ey/);
  const token = await name.value();
  await overHttp.shows(token);
  expect(await status("/profile/rules", token)).toBe(200);
  expect(await status("/profile/notes", token)).toBe(403);

  await app.get("radio", "Notes").click();
  await app.get("radio", "Connect").click();
  await app.get("article", "Laptop").appears();
  expect(await app.get("main").text()).not.toContain(token);

  await app.get("article", "Laptop").get("button", "Revoke").click();
  await app.get("dialog").get("button", "Revoke").click();
  await app.get("article", "Laptop").disappears();
  expect(await status("/profile/rules", token)).toBe(401);
});

test("Connect shows the embedding model's download, and its failure", async () => {
  const hub = createServer((_, response) => response.write(Buffer.alloc(200_000))).listen(0, "127.0.0.1");
  await once(hub, "listening");
  onTestFinished(() => hub.close().closeAllConnections());
  const query = { mcp: { server: "jfyi", tool: "discover_tools", arguments: { query: "remember a value" } } };
  const app = await launch({
    turns: [{ steps: [query] }],
    environment: { JFYI_ITR_ENABLED: "true", HF_ENDPOINT: `http://127.0.0.1:${(hub.address() as AddressInfo).port}` },
  });
  await app.sidebar.shows("orchard");
  await app.say("Find a tool");
  await app.transcript.shows("discover_tools");

  await app.click("Profile");
  await app.get("radio", "Connect").click();
  const machine = app.get("region", "On this machine");
  await machine.shows("0.2 MB of 91.3 MB");
  hub.closeAllConnections();
  await machine.get("alert").shows("download");
});
