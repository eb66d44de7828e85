// Whether an agent reads the project's instruction files or not, its model gets each rule once.

import { expect, test } from "vitest";
import { startModelStub } from "./model/stub";
import { presets } from "./presets";
import { addRule, runTurn } from "./programs";
import { connectToStub, createScratch, writeFiles } from "./scratch";

const LISTED = "Name every duration after its unit.";
const UNLISTED = "Number valves from one.";

test.for(presets)("$name's model gets each rule once", { timeout: 200_000 }, async (preset) => {
  const scratch = await createScratch();
  const model = await startModelStub(preset.dialect, [{ kind: "say", text: "Done." }]);
  await connectToStub(scratch, preset, model.url);
  await writeFiles(scratch.project, {
    "AGENTS.md": `<!-- frond:rules -->\n## Rules\n\n- ${LISTED}\n\n<!-- /frond:rules -->\n`,
    "CLAUDE.md": "@AGENTS.md\n",
  });
  for (const rule of [LISTED, UNLISTED]) await addRule(scratch, rule);
  await runTurn(scratch, ["--agent", preset.name, "--trust"], "Pace the valve commands.");

  const times = (rule: string) => (model.requests[0]?.body ?? "").split(rule).length - 1;
  expect([times(LISTED), times(UNLISTED)]).toEqual([1, 1]);
});
