import { expect, test } from "vitest";

/** A folder imports only from itself and from lower floors. */
const FLOORS = [["bridge", "kit"], ["state"], ["widgets"], ["features"], ["app", "dashboard"], ["main.tsx"]];

const sources = import.meta.glob<string>("../../ui/**/*.{ts,tsx}", { query: "?raw", import: "default", eager: true });
const imports = Object.entries(sources).flatMap(([path, text]) =>
  [...text.matchAll(/\b(?:from|import)[ (]"([^"]+)"/g)].map(([, specifier = ""]) => ({
    file: path.replace("../../ui/", ""),
    specifier,
  })),
);

const folderOf = (path: string) => path.split("/")[0] ?? "";
const floorOf = (folder: string) => FLOORS.findIndex((floor) => floor.includes(folder));

test("no import runs upward or sideways", () => {
  const misplaced = imports.filter(({ file, specifier }) => {
    if (!specifier.startsWith(".")) return false;
    const [from, to] = [folderOf(file), folderOf(new URL(specifier, `file:///${file}`).pathname.slice(1))];
    return from !== to && (floorOf(to) < 0 || floorOf(to) >= floorOf(from));
  });
  expect(misplaced).toEqual([]);
});

test("only the bridge knows Tauri", () => {
  const users = imports.filter(({ specifier }) => specifier.startsWith("@tauri-apps/"));
  expect(new Set(users.map(({ file }) => folderOf(file)))).toEqual(new Set(["bridge"]));
});
