import { existsSync, readdirSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { KEYS, Locator, type Role } from "../support/locator";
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
  const driver = await startDriver({ HOME: home, PATH: "/usr/bin:/bin", LANG: "C.UTF-8", NO_AT_BRIDGE: "1" });
  onTestFinished(driver.stop);
  const { send } = await driver.open(miniBrowser(), ["--automation"]);
  const get = (role: Role, name?: string | RegExp) => new Locator(() => send, role, name);
  return { jfyi, send, get, visit: (path: string) => send("/url", { url: jfyi.url + path }) };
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
  await get("region", "Recent friction").shows(html);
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
  const tokens = (await jfyi.get("/tokens")) as { id: string; scope: string }[];
  await jfyi.request("DELETE", `/tokens/${tokens.find(({ scope }) => scope === "owner")?.id}`);
  await form.get("alert").shows("revoked");
});
