import { createSignal } from "solid-js";

const [typesetter, setTypesetter] = createSignal<typeof import("./typeset")>();

/**
 * Returns a function that typesets the formulas of each version of one block. They show their source until KaTeX
 * has loaded, which runs the calling effect again.
 */
export function createTypesetter(): (block: DocumentFragment) => void {
  /** Streaming redraws a block ten times a second, but its earlier formulas stay the same. */
  let earlier = new Map<string, Node>();
  return (block) => {
    const formulas = block.querySelectorAll<HTMLElement>(".math");
    if (formulas.length === 0) return;
    const typeset = typesetter()?.typeset;
    if (!typeset) return void import("./typeset").then(setTypesetter);
    const drawn = new Map<string, Node>();
    for (const formula of formulas) {
      const source = formula.textContent;
      const known = earlier.get(source);
      if (known) formula.replaceWith(known.cloneNode(true));
      else typeset(formula);
      drawn.set(source, known ?? formula.cloneNode(true));
    }
    earlier = drawn;
  };
}
