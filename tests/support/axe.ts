import axe from "axe-core";
import type { App } from "./app";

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

/** Puts axe-core in the page, and gives a function that lists its serious and critical findings there. */
export async function loadAxe(app: App, anchor = app.get("main")) {
  await anchor.evaluate(new Function(axe.source) as () => void);
  return () => anchor.evaluate(findings);
}
