import { expect, test } from "vitest";
import { launch, tag } from "../support/app";

test("HTML, script links and remote images stay text, and web links open outside", async () => {
  const markup = '<img src="x" onerror="document.title = 1"><b>bold</b>';
  const reply = [
    markup,
    "",
    "[run](javascript:document.title=1) ![picture](http://127.0.0.1/picture.png) [web](http://127.0.0.1/page)",
  ];
  const steps = [
    { tool: { title: markup, kind: "other", output: markup } },
    { say: reply },
    { say: tag("task.create", { title: markup }) },
  ];
  const app = await launch({ turns: [{ steps }] });
  await app.say(markup);
  await app.click("Create task");
  await app.get("main").shows(`Task: ${markup}`);
  await app.sidebar.shows("<img src=");

  // The message, the call, the reply and the card.
  await expect.poll(async () => (await app.transcript.text()).split(markup).length - 1).toBe(4);
  const page = await app.transcript.evaluate(() => ({
    title: document.title,
    elements: document.querySelectorAll("img, b").length,
    links: [...document.links].map((link) => link.href),
  }));
  expect(page).toMatchObject({ title: "Frond", elements: 0 });
  expect(page.links.filter((link) => !link.startsWith("http://127.0.0.1/"))).toEqual([]);

  const opened = await app.addProgram("xdg-open");
  await app.get("link", "web").click();
  await expect.poll(opened).toEqual(["http://127.0.0.1/page"]);
  await app.transcript.shows(markup);
});
