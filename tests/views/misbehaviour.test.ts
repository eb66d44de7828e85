import { expect, test } from "vitest";
import { launch } from "../support/browser";

test("a deaf agent's silence is timed, and Restart goes on with the prompt kept", async () => {
  const deaf = { word: "Begin", steps: [{ say: "Not listening." }, { hang: "deaf" }] };
  const app = await launch({ turns: [deaf, { steps: [{ say: "Back again." }] }] });
  await app.say("Begin");
  await app.transcript.shows("Not listening.");
  await expect.poll(() => app.transcript.text()).toMatch(/Silent for \d+/);
  await app.click("Restart");
  await app.replied("Back again.");
  expect(await app.transcript.text()).toMatch(/Begin.*Not listening\./s);
});

test("HTML in a file's name or in the agent's title for a session stays text", async () => {
  const markup = "<img src=x onerror=document.title=1>";
  const steps = [
    { update: { sessionUpdate: "session_info_update", title: markup } },
    { edit: { path: markup, text: "new\n" } },
    { say: "Written." },
  ];
  const app = await launch({ turns: [{ steps }] });
  await app.say("Write");
  await app.replied("Written.");
  await app.sidebar.shows("<img src=");
  await app.transcript.get("group", "Changed files").shows(markup);

  const page = await app.transcript.evaluate(() => [
    document.title.split(" · ").at(-1),
    document.querySelectorAll("img").length,
  ]);
  expect(page).toEqual(["Frond", 0]);
});
