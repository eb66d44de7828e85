import { expect, test } from "vitest";
import { readSources } from "./sources";

// Styles are global, so a second file's rule for the same name would leak into the first one's view.
test("each class has its rule in one file", () => {
  const owners = new Map<string, Set<string>>();
  for (const [file, text] of Object.entries(readSources("ui", /\.css$/))) {
    for (const [, name = ""] of text.matchAll(/(?<!,\n)^\.([\w-]+) \{\n +[\w-]+: /gm))
      owners.set(name, (owners.get(name) ?? new Set<string>()).add(file));
  }
  expect(owners.size).toBeGreaterThan(100);
  expect([...owners].filter(([, files]) => files.size > 1)).toEqual([]);
});
