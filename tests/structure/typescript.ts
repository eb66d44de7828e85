import { dirname, join } from "node:path";
import type { Import } from "./circles";
import type { Sources } from "./sources";

/** Imports of types and lazy imports count too. */
export function typescriptImports(sources: Sources): Import[] {
  return Object.entries(sources).flatMap(([from, text]) =>
    [...text.matchAll(/\b(?:from|import)\s*\(?\s*"(\.[^"]*)"/g)].flatMap(([, specifier]) => {
      const path = join(dirname(from), specifier);
      const to = ["", ".ts", ".tsx", "/index.ts"].map((ending) => path + ending).find((it) => it in sources);
      return to ? [{ from, to }] : [];
    }),
  );
}
