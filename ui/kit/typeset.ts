// Importing this file loads KaTeX, so only `math.ts` does, once a block has a formula.
import { ParseError, render } from "katex";
// A selection that holds formulas is then copied as TeX.
import "katex/contrib/copy-tex";
import styles from "katex/dist/katex.min.css?url";

document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: styles }));

/** Limits the size of the rules and gaps that a formula can draw. */
const MAX_SIZE_EM = 20;

/** Replaces a formula's source, unless that is not valid TeX. Without `trust`, KaTeX links and fetches nothing. */
export function typeset(formula: HTMLElement) {
  const drawn = document.createElement("span");
  const displayMode = formula.classList.contains("display");
  try {
    render(formula.dataset.tex ?? "", drawn, { displayMode, maxSize: MAX_SIZE_EM, strict: "ignore", trust: false });
    formula.replaceChildren(...drawn.childNodes);
  } catch (cause) {
    formula.title = `This formula cannot be typeset. ${cause instanceof ParseError ? cause.rawMessage : cause}`;
  }
}
