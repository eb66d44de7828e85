import { describe, expect, test } from "vitest";
import type { Attachment } from "../../ui/bridge/model";
import { createHistory } from "../../ui/features/composer/history";
import { createSuggestions } from "../../ui/features/composer/suggestions";
import { draftOf } from "../../ui/state/draft";
import { deferred, fakeEngine, idle, mount, newId } from "./support";

const file = (id: string): Attachment => ({ id, name: id, size: 1, imageType: null });

describe("a draft", () => {
  test("gets back a message that failed, ahead of what was typed since", () => {
    fakeEngine();
    const draft = draftOf(newId());
    draft.put({ text: "First", attachments: [file("a")] });
    const message = draft.take();
    expect(draft.isEmpty()).toBe(true);
    draft.put({ text: "Second", attachments: [file("b")] });
    draft.put(message);
    expect(draft.take()).toEqual({ text: "First\n\nSecond", attachments: [file("a"), file("b")] });
  });

  test("does not repeat a message that it already holds", () => {
    fakeEngine();
    const draft = draftOf(newId());
    const message = { text: "Once", attachments: [file("a")] };
    draft.put(message);
    draft.put(message);
    expect(draft.take()).toEqual(message);
  });
});

describe("the history", () => {
  function open(...texts: string[]) {
    fakeEngine({ ownPrompts: () => texts.map((text) => ({ text })) });
    const id = newId();
    draftOf(id).setText("Draft");
    return createHistory(id);
  }

  test("steps through distinct prompts, stops at the oldest, and returns to the draft", async () => {
    const history = open("New", "New", "", "Old");
    const shown = [];
    for (const step of [history.earlier, history.earlier, history.earlier, history.later, history.later]) {
      await step();
      shown.push(history.text());
    }
    expect(shown).toEqual(["New", "Old", "Old", "New", "Draft"]);
  });

  test("stashes the draft when a recalled prompt is edited", async () => {
    const history = open("Old");
    await history.earlier();
    history.write("Old, edited");
    expect([history.text(), history.stashedDraft()]).toEqual(["Old, edited", "Draft"]);
    history.restoreDraft();
    expect([history.text(), history.stashedDraft()]).toEqual(["Draft\n\nOld, edited", undefined]);
  });

  test("recalls nothing if the user types while the prompts load", async () => {
    const history = open("Old");
    const recalling = history.earlier();
    history.write("Draft!");
    await recalling;
    expect(history.text()).toBe("Draft!");
  });
});

describe("suggestions", () => {
  const commands = ["preview", "reviewer", "review", "init"].map((name) => ({ name, description: "", hint: null }));
  const open = () => mount(() => createSuggestions({ dir: "/orchard", commands }));

  test.each([
    ["/rev", { kind: "Commands", start: 0, query: "rev" }],
    ["see (@src/a", { kind: "Files", start: 5, query: "src/a" }],
    ['@"my no', { kind: "Files", start: 0, query: "my no" }],
    ["a /rev", undefined],
    ["me@example.com", undefined],
    ["@done ", undefined],
  ])("for %j", (text, token) => {
    fakeEngine({ findFiles: () => [] });
    const suggestions = open();
    suggestions.follow(text);
    expect(suggestions.token()).toEqual(token);
  });

  test("put an exact command first, and wrap around", () => {
    const suggestions = open();
    suggestions.follow("/Review");
    expect(suggestions.list().map(({ name }) => name)).toEqual(["/review", "/reviewer", "/preview"]);
    suggestions.move(-1);
    expect(suggestions.active()).toBe(2);
  });

  test("ignore a slow reply to an earlier keystroke, and quote a path with a space", async () => {
    const slow = deferred<string[]>();
    fakeEngine({ findFiles: ({ query }) => (query === "n" ? slow.promise : ["docs/my notes.md"]) });
    const suggestions = open();
    suggestions.follow("@n");
    suggestions.follow("@no");
    await suggestions.pending();
    slow.resolve(["nuts.txt"]);
    await idle();
    expect(suggestions.list()).toEqual([{ insert: '@"docs/my notes.md"', name: "my notes.md", description: "docs/" }]);
  });
});
