import { existsSync, readdirSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { KEYS, Locator, type Role } from "../support/locator";
import { pick } from "../support/select";
import { startDriver } from "../support/webdriver";
import { serve } from "./standalone";

/** WebKitGTK's own browser, which comes with the library that the window needs. */
function miniBrowser(): string {
  const folders = ["/usr/libexec", "/usr/lib", ...readdirSync("/usr/lib").map((name) => join("/usr/lib", name))];
  const found = folders.map((folder) => join(folder, "webkit2gtk-4.1/MiniBrowser")).find(existsSync);
  if (!found) throw new Error("WebKitGTK's MiniBrowser is not installed.");
  return found;
}

async function openBrowser() {
  const home = await mkdtemp(join(tmpdir(), "jfyi-dashboard-"));
  onTestFinished(() => rm(home, { recursive: true, maxRetries: 10 }));
  const jfyi = await serve(home);
  // The browser's toolbar would keep its window wider than a phone.
  await mkdir(join(home, ".config/gtk-3.0"), { recursive: true });
  await writeFile(join(home, ".config/gtk-3.0/gtk.css"), "button { min-width: 0; padding: 0; }");
  const driver = await startDriver({ HOME: home, PATH: "/usr/bin:/bin", LANG: "C.UTF-8", NO_AT_BRIDGE: "1" });
  onTestFinished(driver.stop);
  const { send } = await driver.open(miniBrowser(), ["--automation"]);
  const get = (role: Role, name?: string | RegExp) => new Locator(() => send, role, name);
  return { home, jfyi, send, get, visit: (path: string) => send("/url", { url: jfyi.url + path }) };
}

test("a token in the address opens the profile and insights, where HTML stays text", async () => {
  const { jfyi, send, get, visit } = await openBrowser();
  const html = `<img src="x" onerror="document.title = 'ran'"><b>bold</b>`;
  await jfyi.tool("add_profile_note", { text: html, agent_name: "<i>Codex</i>" });
  const correction = { was_corrected: true, correction_reason: html };
  await jfyi.tool("record_interaction", { agent_name: "<i>Codex</i>", prompt: "Hello", response: "Hi", ...correction });
  const page = get("main");
  const markup = () => page.evaluate((main) => main.querySelectorAll("img, b, i").length);

  await visit(`/#token=${jfyi.owner}`);
  await get("navigation").shows("1 new");
  expect(await send("/url")).toBe(`${jfyi.url}/`);

  await send("/refresh", {});
  await get("radio", "Notes 1").click();
  await get("article").shows(html);
  await get("checkbox").click();
  await get("button", "Promote to a rule").click();
  await get("button", "Add rule").click();
  await page.shows("No new notes");
  await get("radio", "Rules").click();
  await get("region", "Every project").shows(html);
  expect(await markup()).toBe(0);
  expect(await jfyi.get("/profile/rules")).toMatchObject([{ text: html }]);

  await get("button", "Insights").click();
  await get("region", "Agents").shows("<i>Codex</i>");
  await get("region", "Recent corrections").shows(html);
  await expect.poll(() => page.evaluate((main) => main.querySelectorAll("canvas").length)).toBe(1);
  expect(await markup()).toBe(0);
  expect(await send("/title")).toBe("JFYI");

  const origins = await page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => new URL(name).origin),
  );
  expect(new Set(origins)).toEqual(new Set([jfyi.url]));
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});

test("a missing, wrong, agent's or revoked token leads to a form that says what to do", async () => {
  const { jfyi, send, get, visit } = await openBrowser();
  const form = get("form", "Sign in");
  const signIn = (token: string) => get("textbox", "Owner token").type(token + KEYS.enter);
  await visit("/");
  await form.shows("jfyi token --scope owner");

  await signIn("wrong");
  await form.get("alert").shows("did not accept the token");
  await signIn(jfyi.agent);
  await form.get("alert").shows("needs an owner's");

  await signIn(jfyi.owner);
  await get("button", "Sign out").click();
  await send("/refresh", {});
  await signIn(jfyi.owner);

  await get("radio", "Connect").click();
  await get("region", "Over HTTP").shows(`${jfyi.url}/mcp`);
  await get("article", `Token …${jfyi.owner.slice(-6)}`).shows("In use here");
  expect(await get("article", `Token …${jfyi.agent.slice(-6)}`).text()).not.toContain("In use");
  const tokens = (await jfyi.get("/tokens")) as { id: string; scope: string }[];
  await jfyi.request("DELETE", `/tokens/${tokens.find(({ scope }) => scope === "owner")?.id}`);
  await form.get("alert").shows("revoked");
});

test("a form saves what it shows, and keeps its draft through changes made elsewhere", async () => {
  const { jfyi, send, get, visit } = await openBrowser();
  const rules = () => jfyi.get("/profile/rules");
  await jfyi.request("POST", "/profile/rules", { text: "Use tabs", project_id: "example.com/team/shop" });
  await visit(`/#token=${jfyi.owner}`);
  const fresh = get("form", "New rule");
  await pick(fresh.get("combobox"), "example.com/team/shop");
  await get("button", "Delete rule").click();
  await get("dialog").get("button", "Delete").click();
  await get("main").shows("No rules yet");
  expect(await fresh.get("combobox").value()).toBe("example.com/team/shop");

  await pick(fresh.get("combobox"), "Another project…");
  await fresh.get("textbox", "Project").type(".");
  await fresh.get("alert").shows("Project: ");
  await fresh.get("textbox", "Project").type(KEYS.backspace);
  await fresh.get("textbox", "Project").type("git@example.com:team/blog.git");
  await fresh.get("status").shows("apply to example.com/team/blog");
  await fresh.get("textbox", "Rule").type(`Be brief${KEYS.enter}`);
  await get("region", "example.com/team/blog").get("button", "Edit rule").click();

  const form = get("form", "Edit rule");
  await form.get("textbox", "Rule").type(", always");
  await jfyi.request("PUT", "/profile/rules/2", { text: "Be kind", scope: "global" });
  await form.get("textbox", "Rule").type(KEYS.enter);
  await form.shows("Be kind");
  await send("/refresh", {});
  await form.shows("changed elsewhere");
  expect(await rules()).toMatchObject([{ text: "Be kind" }]);
  await form.get("button", "Replace it with mine").click();
  await form.disappears();
  expect(await rules()).toMatchObject([{ text: "Be brief, always", project_id: "example.com/team/blog" }]);

  await get("button", "Edit rule").click();
  await jfyi.request("DELETE", "/profile/rules/2");
  await form.shows("deleted elsewhere");
  await form.get("button", "Add rule").click();
  await form.disappears();
  expect(await rules()).toMatchObject([{ id: 3, text: "Be brief, always" }]);

  await jfyi.tool("get_developer_profile", { project_context: "example.com/team/blog" });
  await get("button", "History").click();
  await get("region", "History of the rule").shows("Fetched 1 time by agents");
  expect(await get("main").text()).not.toContain("Given to");
});

test("guards are shown, tried and edited, and outlast an edit of their rule's text", async () => {
  const { jfyi, send, get, visit } = await openBrowser();
  const npm = { kind: "command", pattern: "npm install", effect: "deny" };
  const tests = { kind: "run", command: "cargo test", files: "*.rs", timeout: 60, effect: "deny" };
  await jfyi.request("POST", "/profile/rules", { text: "Use pnpm", guards: [npm, tests], send_back: true });
  await visit(`/#token=${jfyi.owner}`);
  await get("article").shows("Must pass cargo test after changes to *.rs");

  const form = get("form", "Edit rule");
  await get("button", "Edit rule").click();
  await form.get("textbox", "Rule").type(` here${KEYS.enter}`);
  await form.disappears();
  expect(await jfyi.get("/profile/rules")).toMatchObject([
    { text: "Use pnpm here", guards: [npm, tests], send_back: true },
  ]);

  await get("button", "Edit rule").click();
  await form.get("textbox", "Try a command").type("npm i zod");
  await form.get("status").shows("No guard matches");
  await form.get("textbox", "Pattern").type("|i");
  await form.get("status").shows("Stopped: npm i zod");
  await jfyi.request("PUT", "/profile/rules/1", { guards: [{ kind: "path", pattern: "dist/" }] });
  await send("/refresh", {});
  await form.get("alert").shows("Never change dist/");
  await form.get("button", "Replace it with mine").click();
  await form.disappears();
  expect(await jfyi.get("/profile/rules")).toMatchObject([{ guards: [{ pattern: "npm install|i" }, tests] }]);

  await send("/window/rect", { width: 390, height: 800 });
  await get("button", "Edit rule").click();
  await expect.poll(() => form.evaluate(() => innerWidth)).toBe(390);
  expect(await get("main").evaluate(unreadable)).toEqual([]);
});

test("a rule is made of the ticked notes alone, and notes join it and leave it", async () => {
  const { jfyi, get, visit } = await openBrowser();
  const note = (text: string) => jfyi.tool("add_profile_note", { text });
  const tick = (text: string) => get("article", text).get("checkbox").click();
  const evidence = (ids: number[]) =>
    expect.poll(() => jfyi.get("/profile/rules")).toMatchObject([{ source_note_ids: ids }]);
  for (const text of ["Use pnpm", "Use pnpm here", "Use pnpm to install", "Never use pnpm"]) await note(text);
  await visit(`/#token=${jfyi.owner}`);
  await get("radio", "Notes 4").click();
  await get("heading", "3 similar notes").appears();

  await tick("Use pnpm");
  await tick("Use pnpm here");
  await get("button", "Make one rule").click();
  const form = get("form", "Rule from notes");
  const text = form.get("textbox", "Rule");
  await expect.poll(text.value).toBe("Use pnpm here\nUse pnpm");
  await tick("Never use pnpm");
  await form.get("alert").shows("opposite things");
  await tick("Never use pnpm");
  await form.get("alert").disappears();
  await text.type("!");

  await get("article", "Use pnpm to install").get("button", "Edit note").click();
  await get("textbox", "Note").type(" packages");
  await jfyi.request("DELETE", "/profile/notes/1");
  await get("heading", "2 similar notes").appears();
  expect(await text.value()).toBe("Use pnpm here\nUse pnpm!");
  await get("button", "Save note").click();
  await get("article", "Use pnpm to install packages").appears();
  await form.get("button", "Add rule").click();
  await evidence([2]);
  await form.disappears();
  expect(await get("main").text()).not.toContain("selected");

  await tick("Use pnpm to install packages");
  await get("button", "Add to a rule…").click();
  await get("dialog").get("radio").click();
  await get("button", "Add to rule").click();
  await evidence([2, 3]);
  await get("radio", "In rules 2").click();
  await get("article", "Use pnpm here").get("button", "Remove from rule").click();
  await evidence([3]);
  await get("radio", "Inbox 2").appears();
});

/** Runs in the page. What lies outside the screen's width, or is squeezed to a few letters a line. */
function unreadable(main: HTMLElement) {
  const parts = main.ownerDocument.querySelectorAll<HTMLElement>(
    "h1, h2, button, input, select, pre, tbody th, td, .line-text",
  );
  return [...parts]
    .filter((part) => {
      const { left, right, width, height } = part.getBoundingClientRect();
      return left < 0 || right > innerWidth || (width < 120 && height > 70);
    })
    .map((part) => part.outerHTML);
}

test("an imported profile is paged and filtered, at addresses that last, on a phone and through a hang", async () => {
  const { home, jfyi, send, get, visit } = await openBrowser();
  const page = get("main");
  const sessions = get("region", "Sessions");
  const source = await serve(join(home, "source"));
  const agent_name = "an-agent-with-a-long-name";
  for (const project of Array(50).keys()) {
    await source.request("POST", "/profile/rules", { text: "Be brief", project_id: `example.com/team/p${project}` });
  }
  await source.tool("add_profile_note", { text: "Likes short names" });
  await source.tool("record_interaction", {
    agent_name,
    session_id: "new",
    prompt: "p",
    response: "r",
    was_corrected: true,
  });
  const exported = (await source.get("/export/all")) as { interactions: object[] };
  for (let index = 1; index <= 1100; index++) {
    const created_at = new Date(Date.UTC(2020, 2, 15, 12, 0, -index)).toISOString();
    exported.interactions.push({
      ...exported.interactions[0],
      id: index + 1,
      agent_name: "retired",
      session_id: `old-${index}`,
      created_at,
    });
  }

  await visit(`/#token=${jfyi.owner}`);
  await get("radio", "Data").click();
  const transfer = get("region", "Whole profile");
  async function importFile(content: string | Buffer) {
    await writeFile(join(home, "profile.json"), content);
    const [input] = Object.values(await transfer.evaluate((part) => part.querySelector("input") as object));
    await send(`/element/${input}/value`, { text: join(home, "profile.json") });
  }
  await importFile(JSON.stringify(exported).slice(0, -10));
  await transfer.get("alert").shows("profile.json is not JSON");
  await importFile(Buffer.from(`\ufeff${JSON.stringify(exported)}`, "utf16le"));
  await transfer.get("status").shows("Added 50 rules, 1 note, 1,101 responses");
  const routes = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  expect(new Set(routes.filter((route) => route.includes("/profile/rules")))).toHaveLength(1);

  await get("button", "Export profile").click();
  const downloaded = async () => JSON.parse(await readFile(join(home, "jfyi-profile.json"), "utf8"));
  await expect.poll(downloaded).toEqual(await jfyi.get("/export/all"));

  await send("/window/rect", { width: 390, height: 800 });
  await expect.poll(() => page.evaluate(() => innerWidth)).toBe(390);
  for (const [address, text] of [
    ["profile/data", "Whole profile"],
    ["profile/rules", "p49"],
    ["profile/notes", "Likes short names"],
    ["profile/connect", "In use here"],
    ["insights?session=new", "Corrections"],
    ["insights", "old-19"],
  ] as const) {
    await visit(`/#/${address}`);
    await page.shows(text);
    expect(await page.evaluate(unreadable)).toEqual([]);
  }

  await sessions.shows("Mar 15, 2020");
  await get("radio", "7 days").click();
  await page.shows("1 of 1 corrected in 7 days");
  await sessions.shows(agent_name);
  expect(await page.text()).not.toContain("retired");
  await send("/back", {});
  await get("region", "Agents").shows("retired");

  await visit("/#/insights?page=55");
  await sessions.get("button", "Older").click();
  await sessions.shows("Sessions 1,101 to 1,101");
  await sessions.get("textbox").type("OLD-109");
  await sessions.shows("old-1099");
  await sessions.get("button", /^old-1099/).click();
  await send("/refresh", {});
  await get("heading", "old-1099").appears();
  await send("/back", {});
  expect(await sessions.get("textbox").value()).toBe("OLD-109");
  const isInView = (row: HTMLElement) => row.getBoundingClientRect().top < innerHeight;
  await expect.poll(() => sessions.get("button", /^old-1099/).evaluate(isInView)).toBe(true);

  jfyi.signal("SIGSTOP");
  await get("status").shows("Waiting for JFYI");
  await get("alert").shows("did not answer");
  jfyi.signal("SIGCONT");
  await get("alert").disappears();
});
