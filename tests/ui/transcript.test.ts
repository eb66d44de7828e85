import { describe, expect, test } from "vitest";
import type { Event, ToolCall } from "../../ui/bridge/model";
import { addControls, locationOf, wholeCode } from "../../ui/features/transcript/blocks";
import { buildRows, type Row, rowOf } from "../../ui/features/transcript/rows";
import { summarise } from "../../ui/features/transcript/summary";
import { parseHtml } from "../../ui/kit/Markdown";
import { createItems, type Item } from "../../ui/state/items";
import { canDeny, optionsOf, planOf } from "../../ui/state/permission";
import { block, call, item, mount, permission, prompt, range, reply, tool } from "./support";

function itemsOf(...events: Event[]) {
  const items = mount(createItems);
  items.apply(events);
  return items;
}

const splice = (id: string, from: number, remove: number, ...blocks: string[]): Event => ({
  type: "blocks",
  session: "session",
  item: id,
  splice: { from, remove, insert: blocks.map(block) },
});

const htmlOf = (found?: Item) => found?.slots().map((slot) => slot.block().html);
const kinds = (rows: Row[]) => rows.map((row) => row.kind);

describe("items", () => {
  test("are ordered by position, and dropped when the range leaves them", () => {
    const items = itemsOf(range(0, 3), item(2, reply("c")), item(0, prompt("a")), item(1, reply("b")));
    expect(items.inOrder().map(({ id }) => id)).toEqual(["i0", "i1", "i2"]);
    expect(items.last()?.id).toBe("i2");
    items.apply([range(1, 2, 3)]);
    expect(items.inOrder().map(({ id }) => id)).toEqual(["i1"]);
    expect(items.last()).toBeUndefined();
  });

  test("a growing block keeps its slot, and causes no new layout", () => {
    const items = itemsOf(range(0, 1), item(0, reply("one", "tw")));
    const [slot, version] = [items.find("i0")?.slots()[1], items.version()];
    items.apply([splice("i0", 1, 1, "two")]);
    expect(slot?.block().html).toBe("two");
    expect(items.version()).toBe(version);
  });

  test.each([
    [splice("i0", 1, 0, "new"), ["a", "new", "b", "c"]],
    [splice("i0", 0, 2, "joined"), ["joined", "c"]],
    [splice("i0", 1, 2), ["a"]],
  ])("a splice that changes the number of blocks keeps the others (%#)", (event, expected) => {
    const items = itemsOf(range(0, 1), item(0, reply("a", "b", "c")));
    const version = items.version();
    items.apply([event]);
    expect(htmlOf(items.find("i0"))).toEqual(expected);
    expect(items.version()).toBeGreaterThan(version);
  });
});

describe("rows", () => {
  test("calls fold into one run, which an empty message does not split", () => {
    const bodies = [prompt("Go"), tool(), reply(), tool(), reply("a", "b")];
    const items = itemsOf(range(0, 5), ...bodies.map((body, position) => item(position, body)));
    expect(kinds(buildRows(items, false))).toEqual(["item", "run", "block", "block", "turn"]);
  });

  test("an open permission request is never folded", () => {
    const items = itemsOf(range(0, 2), item(0, tool()), item(1, tool({ permission: permission(["allow_once"]) })));
    expect(kinds(buildRows(items, true))).toEqual(["run", "item"]);
    items.apply([item(1, tool({ permission: permission(["allow_once"], "allow_once") }))]);
    expect(kinds(buildRows(items, true))).toEqual(["run"]);
  });

  test.each([
    ["stopped", ["run", "item", "run"]],
    ["allowed_once", ["run", "item", "run"]],
    ["check", ["run", "item", "run"]],
    ["asked", ["run"]],
    ["allowed", ["run"]],
  ] as const)("a subagent's call that a guard marks as %s gives the rows %j", (state, expected) => {
    const guard = { kind: "command", pattern: "npm", effect: "deny" } as const;
    const guarded = tool({ parent: "task", guard: { rule: 1, text: "Use pnpm", guard, subject: "npm i", state } });
    const items = itemsOf(range(0, 3), item(0, tool({ callId: "task" })), item(1, guarded), item(2, tool()));
    expect(kinds(buildRows(items, true))).toEqual(expected);
  });

  test("a run stays the same row when it gains steps at either end", () => {
    const items = itemsOf(range(1, 2), item(1, tool()));
    const [run] = buildRows(items, true);
    items.apply([range(0, 3), item(0, tool()), item(2, tool())]);
    expect(buildRows(items, true)[0]).toBe(run);
    expect(run?.kind === "run" && run.steps().length).toBe(3);
  });

  test("a subagent's calls go under the call that started it", () => {
    const items = itemsOf(range(0, 2), item(0, tool({ callId: "task" })), item(1, tool({ parent: "task" })));
    const [run] = buildRows(items, true);
    const [parent, child] = items.inOrder();
    expect(run?.kind === "run" && [run.steps(), [...run.delegated()]]).toEqual([[parent], [[parent, [child]]]]);
  });

  test("a turn gets its footer when it ends, and keeps it while the next one starts", () => {
    const items = itemsOf(range(0, 1), item(0, reply("Done")));
    expect(kinds(buildRows(items, true))).toEqual(["block"]);
    expect(kinds(buildRows(items, false))).toEqual(["block", "turn"]);
    expect(kinds(buildRows(items, true))).toEqual(["block", "turn"]);
  });

  test("a turn that may continue beyond the range has no footer", () => {
    expect(kinds(buildRows(itemsOf(range(0, 1, 9), item(0, reply("So"))), false))).toEqual(["block"]);
  });

  test("a search hit leads to the block that contains its text", () => {
    const found = itemsOf(range(0, 1), item(0, reply("<p>one</p>", "<p>C++ <b>and</b><br>more</p>"))).find(
      "i0",
    ) as Item;
    expect(rowOf(found, "c++ and more")).toBe(found.slots()[1]);
    expect(rowOf(found, "absent")).toBe(found.slots()[0]);
  });
});

describe("blocks", () => {
  test.each([
    ["src/a.rs", { path: "src/a.rs", line: null }],
    ["src/a.rs:12:5", { path: "src/a.rs", line: 12 }],
    ["file:///src/a%20b.rs#L12-L20", { path: "/src/a b.rs", line: 12 }],
    ["100%.md#usage", { path: "100%.md", line: null }],
    ["https://example.com/a.rs", undefined],
    ["#usage", undefined],
  ])("the link %s", (destination, location) => expect(locationOf(destination)).toEqual(location));

  test("inline code becomes a link only if it names a line of a file that exists", () => {
    const html = parseHtml("<p><code>a.rs:3</code> <code>a.rs</code> <code>gone.rs:3</code></p>");
    addControls(html, (path) => path === "a.rs");
    expect([...html.querySelectorAll(".path")].map((link) => link.textContent)).toEqual(["a.rs:3"]);
  });

  test("code that spans several blocks is copied whole", () => {
    const parts = [
      '<pre class="code continues">one\n</pre>',
      '<pre class="code continued">two\n</pre>',
      '<pre class="code">other\n</pre>',
    ];
    const [slot] =
      itemsOf(range(0, 1), item(0, reply(...parts)))
        .find("i0")
        ?.slots() ?? [];
    expect(slot && wholeCode(parseHtml(slot.block().html).firstElementChild as Element, slot)).toBe("one\ntwo");
  });
});

const at = (path: string) => ({ locations: [{ path, line: null }] });

test.each<[string, Partial<ToolCall>[]]>([
  ["Thought", []],
  ["Read 2 files, ran cargo test", [at("a"), at("a"), at("b"), { toolKind: "execute", command: "cargo test" }]],
  [
    "1 call denied: Edit a",
    [{ toolKind: "edit", title: "Edit a", permission: permission(["reject_once"], "reject_once") }],
  ],
  ["2 calls failed, Build…", [{ status: "failed" }, { status: "failed" }, { status: "running", title: "Build" }]],
  ["Used a, b, +1", ["a", "b", "c"].map((name) => ({ mcp: { server: "jfyi", tool: name } }))],
])("a run is summarised as “%s”", (line, calls) => {
  expect(summarise(calls.map(call)).flat().join("")).toBe(line);
});

describe("permission requests", () => {
  test("a digit means the same whatever else is offered, and denying with a reason needs an option that rejects", () => {
    const digits = (kinds: Parameters<typeof permission>[0]) =>
      optionsOf(call({ permission: permission(kinds) })).map((it) => `${it.kind} ${it.digit}`);
    expect(digits(["reject_once", "allow_once"])).toEqual(["allow_once 1", "reject_once 3"]);
    expect(digits(["reject_always", "allow_always", "allow_always"])).toEqual([
      "allow_always 2",
      "allow_always undefined",
      "reject_always 5",
    ]);
    expect(canDeny(call({ permission: permission(["reject_once"]) }))).toBe(true);
    expect(canDeny(call({ permission: permission(["allow_once"]) }))).toBe(false);
  });

  test("an agent's plan is the call's content until it is answered, and then its input", () => {
    const plan = (chosen?: string, input = '{"plan": "Input"}') =>
      planOf(
        call({
          toolKind: "switch_mode",
          input,
          content: [{ kind: "text", text: "Content" }],
          permission: permission(["allow_once"], chosen),
        }),
      );
    expect([plan(), plan("allow_once"), plan("allow_once", '{"plan": "cut')]).toEqual(["Content", "Input", "Content"]);
  });
});
