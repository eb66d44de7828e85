import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { circles } from "./circles";
import { rustImports } from "./rust";
import { readSources } from "./sources";
import { typescriptImports } from "./typescript";

const rustFolders = ["src-tauri/src", ...readdirSync("crates").map((name) => `crates/${name}/src`)];

test.each(rustFolders)("%s has no import circle", (folder) => {
  expect(circles(rustImports(readSources(folder, /\.rs$/)))).toEqual([]);
});

test("ui has no import circle", () => {
  expect(circles(typescriptImports(readSources("ui", /\.tsx?$/)))).toEqual([]);
});

test.each([
  ["a use tree", { "a.rs": "use crate::{b::{self, B}};", "b.rs": "use super::a::A; struct B;" }],
  ["a path in the code", { "a.rs": "fn f() { crate::b::g() }", "b.rs": "fn g() { crate::a::f() }" }],
  ["a re-export", { "a.rs": "use crate::B; struct A;", "b.rs": "use crate::A; struct B;" }],
  ["a parent and its child", { "a/mod.rs": "struct A(c::C);", "a/c.rs": "use super::*; struct C;" }],
  ["two folders", { "a/mod.rs": "", "a/x.rs": "use crate::b;", "a/y.rs": "", "b.rs": "use crate::a::y;" }],
])("a circle through %s is found", (_, files) => {
  const root = { "lib.rs": "pub use a::*; pub use b::B;", "b.rs": "" };
  expect(circles(rustImports({ ...root, ...files }))).toHaveLength(1);
});

test("comments, strings and unit tests import nothing", () => {
  const b = '// crate::a::f\nconst B: &str = "crate::a::f";\n#[cfg(test)]\nmod tests {\n    use crate::a::f;\n}';
  expect(rustImports({ "lib.rs": "", "a.rs": "fn f() {}", "b.rs": b })).toEqual([]);
});

test("a circle through a type and a lazy import is found", () => {
  const sources = { "a/x.ts": 'import type { Y } from "../b/y";', "b/y.tsx": 'lazy(() => import("../a/x"));' };
  expect(circles(typescriptImports(sources))).toEqual(["a/x.ts → b/y.tsx, b/y.tsx → a/x.ts"]);
});
