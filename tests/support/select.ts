import type { Locator } from "./locator";

/** Picks an option by its text. The list that a select opens is drawn by the system, out of WebDriver's reach. */
export const pick = (select: Locator, name: string) =>
  select.evaluate((element, wanted) => {
    const option = [...element.querySelectorAll("option")].find(({ text }) => text === wanted);
    if (!option) throw new Error(`There is no option ${wanted}.`);
    option.selected = true;
    element.dispatchEvent(new Event("change"));
  }, name);
