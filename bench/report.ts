/** One line of the results: Frond's figure beside another, and the bound that their ratio should keep. */
export type Row = {
  work: string;
  unit: string;
  frond: number;
  beside?: { name: string; figure: number };
  /** With `beside`, in multiples of its figure. Otherwise in `unit`. */
  goal?: { timesLess: number } | { atMost: number };
};

export const HEADER = "| Work | Frond | Beside | Ratio | Goal | Met |\n|---|--:|---|--:|---|---|";

const shown = (figure: number): string =>
  Number(figure.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 4 });

export function line({ work, unit, frond, beside, goal }: Row): string {
  const share = frond / (beside?.figure ?? 1);
  const cells = [work, `${shown(frond)} ${unit}`, beside ? `${beside.name}: ${shown(beside.figure)} ${unit}` : ""];
  if (goal && "timesLess" in goal) {
    cells.push(`${shown(1 / share)}× less`, `${goal.timesLess}× less`, 1 / share >= goal.timesLess ? "yes" : "no");
  } else {
    cells.push(beside ? `${shown(share)}×` : "");
    cells.push(goal ? `at most ${goal.atMost}${beside ? "×" : ` ${unit}`}` : "");
    cells.push(goal ? (share <= goal.atMost ? "yes" : "no") : "");
  }
  return `| ${cells.join(" | ")} |`;
}

export function median(figures: number[]): number {
  return figures.toSorted((a, b) => a - b)[Math.floor(figures.length / 2)] ?? Number.NaN;
}
