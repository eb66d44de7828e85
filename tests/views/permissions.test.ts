import { expect, test } from "vitest";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

test("an edit that asks stands among its file's numbered lines, and Ctrl+3 denies it", async () => {
  const lines = Array.from({ length: 30 }, (_, at) => `line ${at + 1}\n`).join("");
  const edit = { path: "pump.txt", text: lines.replace("line 20", "twenty") };
  const app = await launch({ turns: [{ steps: [{ edit, ask: true, denied: [{ say: "Left alone." }] }] }] });
  await app.saveOutside("pump.txt", lines);
  await app.resize(900, 600);
  await app.say("Edit it.");
  const card = app.get("article", "Permission request");
  await card.shows("twenty");
  const numbers = await card.evaluate((it) =>
    [...it.querySelectorAll("[data-number]")].map((line) => line.getAttribute("data-number")),
  );
  expect(numbers.join(" ")).toBe("17 18 19 20 20 21 22 23");
  await app.screenshot("permission-edit");
  await app.press(KEYS.control, "3");
  await app.replied("Left alone.");
});
