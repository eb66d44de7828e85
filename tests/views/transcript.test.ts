import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { App } from "../support/app";
import { launch } from "../support/browser";
import { KEYS } from "../support/locator";

const call = (toolCallId: string, title: string, fields: object = {}) => ({
  update: { sessionUpdate: "tool_call", toolCallId, title, status: "completed", ...fields },
});

const numbered = (count: number, line: (number: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index + 1));

/** Pastes into the composer, and leaves it empty again. */
async function expectClipboard(app: App, text: string) {
  await app.composer.click();
  await app.press(KEYS.control, "v");
  await expect.poll(app.composer.value).toBe(text);
  await app.press(KEYS.control, "a");
  await app.press(KEYS.backspace);
}

test("a reply that arrives at once and just fits keeps its first rows", async () => {
  const paragraphs = (count: number) => ({ say: numbered(count, (number) => `Bed ${number}.`).join("\n\n") });
  const tool = { tool: { title: "Read beds.txt", kind: "read" } };
  const app = await launch({ turns: [{ steps: [paragraphs(10), tool, paragraphs(5), tool, { say: "Done." }] }] });
  await app.say("List the beds.");
  await app.replied("Done.");
  // Rows are measured over several frames.
  await app.transcript.evaluate(async () => {
    for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
  });
  await app.transcript.shows("List the beds.");
});

test("a subagent's calls are grouped under it, and a long coloured output is shown on demand", async () => {
  const output = numbered(35_000, (number) => `\u001b[31mred\u001b[0m <line ${number}>`).join("\n");
  const steps = [
    call("task", "Survey the beds", { kind: "think" }),
    { tool: { title: "Flood", kind: "execute", command: "flood", output } },
    call("child", "Read north.txt", { kind: "read", _meta: { claudeCode: { parentToolUseId: "task" } } }),
    { say: "Done." },
  ];
  const app = await launch({ turns: [{ steps }] });
  await app.say("Go.");
  await app.replied("Done.");
  await app.click(/ran flood/);
  expect(await app.transcript.text()).not.toContain("north.txt");
  await app.click(/^Survey the beds/);
  await app.get("group", "Subagent's calls").shows("Read north.txt");

  await app.click("Flood");
  await app.click("Show all");
  const whole = app.get("document", "Output");
  await whole.shows("red <line 1>");
  const colours = await whole.evaluate((page) =>
    [page, page.querySelector(".ansi-1") ?? page].map((it) => getComputedStyle(it).color),
  );
  expect(colours[1]).not.toBe(colours[0]);
  const atEnd = () =>
    whole.evaluate((page) => {
      page.scrollTop = page.scrollHeight;
      return page.innerText;
    });
  await expect.poll(atEnd, { timeout: 15_000 }).toContain("<line 35000>");
  expect((await whole.text()).split("\n").length).toBeLessThan(1000);
});

test("a path opens its file at the line, and one outside the project only after asking", async () => {
  const app = await launch({
    turns: [{ steps: [{ say: "See [the valve](valve.rs:250) and [this](../outside.txt)." }] }],
  });
  await app.saveOutside("valve.rs", numbered(400, (number) => `let valve_${number} = "open";`).join("\n"));
  await writeFile(join(app.project, "../outside.txt"), "Beyond the fence");
  await app.say("Where?");
  await app.replied("See the valve");
  const follow = (index: number) =>
    app.transcript
      .evaluate((log, at) => log.querySelectorAll<HTMLElement>("[role=link]")[at]?.focus(), index)
      .then(() => app.press(KEYS.enter));

  await follow(0);
  const preview = app.get("region", "Preview");
  await preview.shows("valve_250");
  const current = await preview.evaluate((pane) => {
    const line = pane.querySelector<HTMLElement>("[aria-current=location]");
    return [line?.dataset.number, line?.textContent];
  });
  expect(current).toEqual(["250", 'let valve_250 = "open";']);

  await follow(1);
  await preview.shows("is outside the project");
  await app.click("Show file");
  await preview.shows("Beyond the fence");
  await app.press(KEYS.escape);
  await preview.disappears();
});

test("formulas load their typesetter and fetch nothing, and a path in backticks opens if it exists", async () => {
  const math = String.raw`So \(q_1 = a*b\) costs $5, $\nonsense_1$ and $\href{https://a.test}{b} \includegraphics{https://a.test/b.png}$.`;
  const app = await launch({
    turns: [
      { word: "math", steps: [{ say: math }] },
      { steps: [{ say: "See `gone.py:1` and `pump control/relay.py:2`." }] },
    ],
  });
  await app.saveOutside("pump control/relay.py", "first = 1\nsecond = 2\n");
  await app.say("Where?");
  await app.replied("See gone.py");
  const texts = (selector: string) =>
    app.transcript.evaluate(
      (log, wanted) => [...log.querySelectorAll(wanted ?? "")].map((it) => it.textContent),
      selector,
    );
  await expect.poll(() => texts("[role=link]")).toEqual(["pump control/relay.py:2"]);
  await app.transcript.evaluate((log) => log.querySelector<HTMLElement>("[role=link]")?.focus());
  await app.press(KEYS.enter);
  await app.get("region", "Preview").shows("second = 2");

  const fonts = () =>
    app.transcript.evaluate(() => {
      const states: string[] = [];
      document.fonts.forEach((font) => void (font.family.includes("KaTeX") && states.push(font.status)));
      return states;
    });
  expect(await fonts()).toEqual([]);
  await app.say("math");
  await app.replied("costs $5");
  await expect.poll(() => texts(".katex annotation")).toEqual(["q_1 = a*b", expect.stringContaining("href")]);
  await expect.poll(fonts).toContain("loaded");
  expect(await texts(".math[title]")).toEqual([String.raw`$\nonsense_1$`]);
  expect(await texts(".math :is(a, img, [href], [src])")).toEqual([]);
});

test("a diagram is an image whatever its labels hold, and an invalid one shows its source", async () => {
  const fence = (source: string) => ["```mermaid", "flowchart LR", source, "```", ""];
  const say = [...fence(`A["<img src=x onerror='document.title=1'>"] --> Pump`), ...fence("Broken -->[")];
  const app = await launch({ turns: [{ steps: [{ say }] }] });
  await app.say("Draw.");
  const diagram = app.get("img", "Diagram");
  await expect.poll(() => diagram.evaluate((image) => (image as HTMLImageElement).naturalWidth)).toBeGreaterThan(0);
  expect(await diagram.attribute("src")).toMatch(/^data:image\/svg\+xml,.*Pump/);
  await app.transcript.shows("This diagram cannot be drawn.");
  await app.transcript.shows("Broken -->[");
  await app.click("Show source");
  await app.transcript.shows("<img src=x");
  expect(await diagram.evaluate(() => [document.title.split(" · ").at(-1), document.images.length])).toEqual([
    "Frond",
    1,
  ]);
});

test("Copy takes all runs of a long code block, or the whole reply", async () => {
  const code = numbered(250, (number) => `let row_${number} = 1;`).join("\n");
  const reply = `Here:\n\n\`\`\`rust\n${code}\n\`\`\`\n\nThat is **all**.`;
  const app = await launch({ turns: [{ steps: [{ say: reply, chunk: 2000 }] }] });
  await app.say("Code.");
  await app.replied("That is all.");
  await app.click("Copy reply");
  await app.get("button", "Copied").appears();
  await expectClipboard(app, reply);

  await app.transcript.evaluate((log) => log.scrollTo(0, 0));
  await app.click("Copy code");
  await expectClipboard(app, code);
});

test("diagnostics show stderr and stray output, and no server as connected before it is", async () => {
  const app = await launch({ turns: [{ steps: [{ stdout: "A banner" }, { stderr: "A grumble" }, { say: "Here." }] }] });
  await app.say("Hello.");
  await app.replied("Here.");
  await app.click("Diagnostics");
  const pane = app.get("region", "Diagnostics");
  for (const text of ["A banner", "A grumble", "No handshake yet"]) await pane.shows(text);
  expect(await pane.text()).not.toContain("Connected");
});

test("found text is marked and scrolled to, deep in a long reply", async () => {
  const code = numbered(300, (number) => `let row_${number} = 1;`);
  const say = ["```rust", ...code, "```", "", "The end."];
  const app = await launch({ turns: [{ steps: [{ say, chunk: 2000 }] }] });
  await app.say("Code.");
  await app.replied("The end.");
  await app.press(KEYS.control, "f");
  await app.write("row_105 = 1");
  const marksInView = () =>
    app.transcript.evaluate((log) => {
      const view = log.getBoundingClientRect();
      const marks = [...(CSS.highlights.get("found") ?? [])] as Range[];
      return marks
        .filter(
          (mark) => mark.getBoundingClientRect().top > view.top && mark.getBoundingClientRect().bottom < view.bottom,
        )
        .map(String);
    });
  await expect.poll(marksInView).toEqual(["row_105 = 1"]);
});

test("an agent's image is shown, and a message can be edited and sent again", async () => {
  const data = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
  const content = { type: "image", mimeType: "image/png", data };
  const app = await launch({ turns: [{ steps: [{ update: { sessionUpdate: "agent_message_chunk", content } }] }] });
  await app.say("Paint.");
  const image = app.get("img", "Sent by the agent");
  await expect.poll(() => image.evaluate((it) => (it as HTMLImageElement).naturalWidth)).toBe(1);
  await app.get("button", "Edit and send again").evaluate((button) => button.focus());
  await app.press(KEYS.enter);
  await expect.poll(app.get("textbox", "Edited message").value).toBe("Paint.");
});
