// Guards stop the real agents before a call runs, each with a stub in place of its model.
// Needs `cargo build` and scripts/install-test-agents. For OpenCode and Qwen too, pass that script --all
// and set FROND_TEST_ALL_AGENTS=1.

import { join } from "node:path";
import { expect, test } from "vitest";
import { type Script, startModelStub } from "./model/stub";
import { createProject, WITH_NPM, WITH_PNPM } from "./packages";
import { presetNamed, presets, type User } from "./presets";
import { addRule, ofKind, runTurn } from "./programs";
import { connectToStub, type Scratch } from "./scratch";
import { AFTER, BEFORE, editValves, run, say } from "./steps";

const USE_PNPM = "We use pnpm here.";
const LEAVE_VALVES = "Leave the valves as they are.";

async function modelOf(agent: string, scratch: Scratch, script: Script, user?: User) {
  const preset = presetNamed(agent);
  const model = await startModelStub(preset.dialect, script);
  await connectToStub(scratch, preset, model.url, user);
  return { ...model, toolResults: () => model.requests.at(-1)?.toolResults ?? [] };
}

test.for(presets.filter((preset) => preset.permissiveMode))(
  "$name is stopped and told why, in its default mode and, once restored, in its most permissive",
  { timeout: 200_000 },
  async ({ name, permissiveMode = "" }) => {
    const { scratch, read, ran } = await createProject();
    const valves = join(scratch.project, "valves.toml");
    const turn = (plain: boolean) => [run(WITH_NPM, plain), ...editValves(valves), run(WITH_PNPM, plain), say("Done.")];
    const model = await modelOf(name, scratch, [...turn(false), ...turn(true)]);
    await addRule(scratch, USE_PNPM, [{ kind: "command", pattern: "npm install|i|ci" }]);
    await addRule(scratch, LEAVE_VALVES, [{ kind: "code", pattern: AFTER, files: "*.toml" }]);

    const { id } = await runTurn(scratch, ["--agent", name, "--allow"], "Add zod.");
    const { items } = await runTurn(scratch, ["--session", id, "--mode", permissiveMode], "Once more.");

    expect(await ran()).toEqual(["pnpm add zod", "pnpm add zod"]);
    expect(await read("valves.toml")).toBe(`${BEFORE}\n`);
    const heard = model.toolResults().flatMap((result) => [USE_PNPM, LEAVE_VALVES].filter((it) => result.includes(it)));
    if (name === "Qwen") {
      // It asks for permission before it runs its hook, so the first reason follows as a message.
      expect(model.requests[1]?.body).toContain(`breaks a rule of the user's: ${USE_PNPM}`);
      heard.unshift(USE_PNPM);
    }
    expect(heard).toEqual([USE_PNPM, LEAVE_VALVES, USE_PNPM, LEAVE_VALVES]);
    expect(JSON.stringify(ofKind(items, "notice"))).not.toContain(USE_PNPM);
    expect(ofKind(items, "agent").map((item) => item.text.trim())).toEqual(["Done.", "Done."]);
  },
);
