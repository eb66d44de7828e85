/** One measurement, or several, which are shown as their median and their range. */
type Figure = number | number[];

/** One line of the results: Frond's figure beside another, and the bound that their ratio should keep. */
export type Row = {
  work: string;
  unit: string;
  frond: Figure;
  beside?: { name: string; figure: Figure };
  /** With `beside`, in multiples of its figure. Otherwise in `unit`. */
  goal?: { timesLess: number } | { atMost: number };
};

export const HEADER = "| Work | Frond | Beside | Ratio | Goal | Met |\n|---|--:|---|--:|---|---|";

const shown = (figure: number): string =>
  Number(figure.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 4 });

const typical = (figure: Figure): number => median([figure].flat());

function withRange(figure: Figure, unit: string): string {
  const range =
    Array.isArray(figure) && figure.length > 1
      ? ` (${shown(Math.min(...figure))} to ${shown(Math.max(...figure))})`
      : "";
  return `${shown(typical(figure))} ${unit}${range}`;
}

export function line({ work, unit, frond, beside, goal }: Row): string {
  const share = typical(frond) / typical(beside?.figure ?? 1);
  const cells = [work, withRange(frond, unit), beside ? `${beside.name}: ${withRange(beside.figure, unit)}` : ""];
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
