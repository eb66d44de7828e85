import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The text of each file, by its path from a folder. */
export type Sources = Record<string, string>;

export function readSources(folder: string, names: RegExp): Sources {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => names.test(path));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}
