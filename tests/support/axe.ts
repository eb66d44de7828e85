import axe from "axe-core";
import type { Send } from "./webdriver";

/** Runs in the page. What is serious or critical in either theme. */
async function findings(): Promise<string[]> {
  const { axe: inPage } = window as unknown as { axe: typeof axe };
  const { dataset } = document.documentElement;
  const chosen = dataset.theme;
  const found: string[] = [];
  // Only colours differ between the themes.
  for (const [theme, runOnly] of [["light"], ["dark", ["color-contrast", "link-in-text-block"]]] as const) {
    dataset.theme = theme;
    const { violations } = await inPage.run({
      resultTypes: ["violations"],
      selectors: false,
      ...(runOnly && { runOnly: [...runOnly] }),
    });
    for (const { id, nodes } of violations) {
      for (const { impact, html, failureSummary } of nodes) {
        if (impact === "serious" || impact === "critical") found.push(`${theme}, ${id}: ${html} ${failureSummary}`);
      }
    }
  }
  dataset.theme = chosen;
  return found;
}

const run = <Value>(send: Send, script: string) => send<Value>("/execute/sync", { script, args: [] });

/** What axe-core finds serious or critical in the page as it is now. */
export async function axeFindings(send: Send): Promise<string[]> {
  if (!(await run(send, "return 'axe' in window"))) await run(send, axe.source);
  return run(send, `return (${findings})()`);
}

const checkedDialogs = new Set<string>();

/** Each dialog is checked once in each file of tests. */
export async function dialogFindings(send: Send, title: string): Promise<string[]> {
  if (checkedDialogs.has(title)) return [];
  const found = await axeFindings(send);
  checkedDialogs.add(title);
  return found;
}
