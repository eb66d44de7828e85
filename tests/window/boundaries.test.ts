import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { launch } from "../support/app";
import { KEYS } from "../support/locator";

const turns = [{ steps: [{ say: "Still here." }] }];

test("the window cannot be led to another page, open one or fetch one", async () => {
  const requests: unknown[] = [];
  const site = createServer((request, response) => {
    requests.push(request.url);
    response.end("Another page");
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void site.close());
  await once(site, "listening");
  const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}/`;
  const app = await launch({ turns });
  const main = app.get("main");
  const own = await main.evaluate(() => location.href);

  expect(await main.evaluate((_, url) => window.open(url) === null, url)).toBe(true);
  expect(await main.evaluate((_, url) => fetch(url, { mode: "no-cors" }).catch(() => "refused"), url)).toBe("refused");
  for (const target of [url, `file://${app.settings}`, "data:text/html,Another page", "about:blank"]) {
    await main.evaluate((_, target) => location.assign(target), target);
    expect(await main.evaluate(() => location.href)).toBe(own);
  }

  await app.say("Hello.");
  await app.replied("Still here.");
  expect(requests).toEqual([]);
});

test("no agent starts in a folder until the user writes to it there", async () => {
  const app = await launch({ turns });
  const started = async () =>
    (await app.received<{ cwd: string }>("session/new").catch(() => [])).map(({ cwd }) => cwd);
  const [clone, wanted] = [join(app.project, "clone"), join(app.project, "clone/wanted")];
  await mkdir(wanted, { recursive: true });
  await app.composer.type("Hello");
  await expect.poll(started).toEqual([app.project]);

  const folder = app.get("textbox", "Folder");
  for (const path of [clone, wanted]) {
    // The field drops the dot once the folder is open.
    await folder.type(`${KEYS.end}/${basename(path)}/.${KEYS.tab}`);
    await expect.poll(folder.value).toBe(path);
  }
  await app.say(" there.");
  await app.replied("Still here.");
  expect(await started()).not.toContain(clone);
  expect(await started()).toContain(wanted);
});
