import { expect, test } from "vitest";
import type { Document } from "../../ui/bridge/model";
import { createBuffer } from "../../ui/widgets/editor/buffer";
import { changesBetween } from "../../ui/widgets/editor/changes";
import { createComments } from "../../ui/widgets/editor/comments";
import { createDocumentEditor } from "../../ui/widgets/editor/editor";
import { deferred, fakeEngine, idle, newId } from "./support";

const version = (text: string, name = "plan"): Document => ({
  key: { kind: "plan", name },
  path: `${name}.md`,
  text,
  hash: `hash of ${text}`,
  problem: null,
  changes: null,
  secrets: [],
  entry: null,
});

/** A buffer of a file that reads "first". `disk.text` is null once the file is deleted. */
function open() {
  const disk = { text: "first" as string | null, saving: Promise.resolve() };
  const current = () => (disk.text === null ? null : version(disk.text));
  fakeEngine({
    readDocument: () => current() ?? Promise.reject({ code: "missing", message: "It is gone." }),
    async saveDocument({ text, base }) {
      await disk.saving;
      if (base !== (current()?.hash ?? null)) throw { code: "conflict", message: "It has changed." };
      disk.text = text;
      return current();
    },
  });
  const project = newId();
  const buffer = createBuffer(project, undefined, version("first"));
  async function changeOnDisk(text: string | null) {
    disk.text = text;
    buffer.refresh();
    await idle();
  }
  return { project, buffer, disk, changeOnDisk };
}

test("edits are saved, and what is typed during the save stays unsaved", async () => {
  const { buffer, disk } = open();
  const saving = deferred();
  disk.saving = saving.promise;
  buffer.edit("second");
  const saved = buffer.save();
  await idle();
  buffer.edit("third");
  saving.resolve();
  expect(await saved).toBe(true);
  expect([disk.text, buffer.text(), buffer.dirty(), buffer.conflict()]).toEqual(["second", "third", true, false]);
});

test("a buffer without edits follows the file, and says so", async () => {
  const { buffer, changeOnDisk } = open();
  await changeOnDisk("theirs");
  expect([buffer.text(), buffer.reloaded(), buffer.conflict()]).toEqual(["theirs", true, false]);
});

test("a save never overwrites an outside change, and either version can be kept", async () => {
  const { buffer, disk } = open();
  buffer.edit("mine");
  disk.text = "theirs";
  expect(await buffer.save()).toBe(false);
  expect([disk.text, buffer.conflict()]).toEqual(["theirs", true]);

  await buffer.keepMine();
  expect([disk.text, buffer.setAside(), buffer.conflict()]).toEqual(["mine", "theirs", false]);
  buffer.swapSetAside();
  expect([buffer.text(), buffer.setAside(), buffer.dirty()]).toEqual(["theirs", "mine", true]);
});

test("taking the disk's version sets the user's aside", async () => {
  const { buffer, changeOnDisk } = open();
  buffer.edit("mine");
  await changeOnDisk("theirs");
  buffer.takeTheirs();
  expect([buffer.text(), buffer.setAside(), buffer.dirty()]).toEqual(["theirs", "mine", false]);
});

test("edits that the file has caught up with cause no later conflict", async () => {
  const { buffer, changeOnDisk } = open();
  buffer.edit("same");
  await changeOnDisk("same");
  await changeOnDisk("later");
  expect([buffer.text(), buffer.conflict()]).toEqual(["later", false]);
});

test("a deleted file can be written again", async () => {
  const { buffer, disk, changeOnDisk } = open();
  await changeOnDisk(null);
  expect(buffer.deleted()).toBe(true);
  await buffer.keepMine();
  expect([disk.text, buffer.deleted()]).toEqual(["first", false]);
});

test("unsaved edits return with the document, as a conflict if it changed meanwhile", () => {
  const { project, buffer } = open();
  buffer.edit("mine");
  const again = createBuffer(project, undefined, version("theirs"));
  expect([again.text(), again.conflict()]).toEqual(["mine", true]);
});

test("a comment that is typed while others are sent is kept", () => {
  const comments = createComments("project:plan");
  comments.add("a passage");
  comments.add("a passage");
  comments.edit(0, "Sent");
  const sent = comments.nonEmpty();
  comments.add(null);
  comments.edit(1, "Later");
  comments.removeSent(sent);
  expect(comments.all()).toEqual([{ passage: null, text: "Later" }]);
});

test("the editor shows the document asked for last, and asks before it leaves unsaved edits", async () => {
  const slow = deferred<Document>();
  fakeEngine({ readDocument: ({ key }) => (key.name === "slow" ? slow.promise : version("text", key.name)) });
  const editor = createDocumentEditor(newId());
  const first = editor.openDocument({ kind: "plan", name: "slow" });
  await editor.openDocument({ kind: "plan", name: "quick" });
  slow.resolve(version("text", "slow"));
  await first;
  editor.buffer()?.edit("edited");
  await editor.openDocument({ kind: "plan", name: "other" });
  expect(editor.buffer()?.key.name).toBe("quick");
  editor.leave();
  expect(editor.buffer()?.key.name).toBe("other");
});

test("the changes between two texts turn one into the other", () => {
  const texts = ["", "a", "a\nb\nc\n", "c\nb\na", "a\na\n\nb", "a\nbb\nc\nd", "\n\n", "🌿\nb"];
  for (const old of texts) {
    for (const next of texts) {
      const changes = changesBetween(old, next);
      const result = changes.reduceRight(
        (text, { from, to, insert }) => text.slice(0, from) + insert + text.slice(to),
        old,
      );
      expect(result).toBe(next);
    }
  }
  expect(changesBetween("a\nb\nc", "a\nbb\nc")).toEqual([{ from: 3, to: 4, insert: "b\n" }]);
});
