import type { Import } from "./circles";
import type { Sources } from "./sources";

type Module = {
  file: string;
  path: string[];
  code: string;
  /** Every path that the code names, with the name that a `use` gives it. */
  paths: { segments: string[]; name?: string }[];
};

const COMMENTS_AND_LITERALS = /\/\/.*|\/\*[\s\S]*?\*\/|\br(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\])'/g;
const UNIT_TESTS = /^#\[cfg\((?:all\()?test\b.*\n(?:#.*\n)*mod \w+ \{[\s\S]*?^\}/gm;
const VISIBILITY = /\bpub\(in [^)]*\)/g;
const USE = /\buse\s+([^;]+);/g;

/** A re-export is followed to the file that defines the item. Unit tests may import from anywhere. */
export function rustImports(sources: Sources): Import[] {
  const modules = new Map<string, Module>();
  for (const [file, text] of Object.entries(sources)) {
    const path = file
      .replace(/(^|\/)(lib|main|mod)\.rs$|\.rs$/, "")
      .split("/")
      .filter(Boolean);
    const code = text.replace(COMMENTS_AND_LITERALS, "").replace(UNIT_TESTS, "").replace(VISIBILITY, "");
    const used = [...code.matchAll(USE)].flatMap(([, tree]) => expand(tree));
    const inline = code.replace(USE, "").match(/\b[a-z_]\w*(?:::\w+)+/g) ?? [];
    const paths = [...used, ...inline.map((it) => ({ segments: it.split("::") }))];
    if (!path.includes("tests")) modules.set(path.join("/"), { file, path, code, paths });
  }

  /** The module that holds what `segments` names inside `module`. Nothing if it is another crate's. */
  function resolve(module: Module | undefined, segments: string[], depth = 0): Module | undefined {
    const [first, ...rest] = segments;
    if (!module || !first || first === "*" || depth > 20) return module;
    if (first === "self") return resolve(module, rest, depth);
    if (first === "crate") return resolve(modules.get(""), rest, depth);
    if (first === "super") return resolve(modules.get(module.path.slice(0, -1).join("/")), rest, depth);
    const child = modules.get([...module.path, first].join("/"));
    const alias = module.paths.find((it) => it.name === first && it.segments[0] !== first);
    if (child && (rest.length > 0 || !alias)) return resolve(child, rest, depth) ?? child;
    if (alias) return resolve(module, [...alias.segments, ...rest], depth + 1);
    if (defines(module, first)) return module;
    return module.paths
      .filter((it) => it.name === "*" && it.segments[0] !== first)
      .map((it) => resolve(module, it.segments, depth + 1))
      .find((it) => it && defines(it, first));
  }

  // `a.rs` belongs to the folder `a/` beside it.
  const hasChildren = ({ file }: Module) => Object.keys(sources).some((it) => it.startsWith(file.replace(".rs", "/")));
  const place = (module: Module) => (hasChildren(module) ? module.file.replace(".rs", "/mod.rs") : module.file);
  return [...modules.values()].flatMap((module) =>
    module.paths.flatMap(({ segments }) => {
      const target = resolve(module, segments);
      return target ? [{ from: place(module), to: place(target) }] : [];
    }),
  );
}

const defines = ({ code }: Module, name: string) =>
  new RegExp(`\\b(?:struct|enum|trait|type|fn|const|static|mod|macro_rules!) ${name}\\b`).test(code);

/** The paths of a `use` tree, such as `a::{self, b::C as D}`. */
function expand(tree: string): Module["paths"] {
  const paths: Module["paths"] = [];
  const prefixes: string[][] = [[]];
  for (const [, text, delimiter] of `${tree},`.matchAll(/([^{},]*)([{},])/g)) {
    const [path, rename] = text.trim().split(/\s+as\s+/);
    const segments = [...(prefixes.at(-1) ?? []), ...path.split("::").filter((it) => it && it !== "self")];
    if (delimiter === "{") prefixes.push(segments);
    else if (path) paths.push({ segments, name: rename ?? segments.at(-1) });
    if (delimiter === "}") prefixes.pop();
  }
  return paths;
}
