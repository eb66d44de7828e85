import { dialogFindings } from "./axe";
import { ELEMENT, type ElementHandle, eventually, type Send } from "./webdriver";

/** The elements that can have each role. Their names are computed by WebKit itself. */
const ROLES = {
  alert: "[role=alert]",
  article: "article",
  button: "button:not([role]), summary",
  checkbox: "input[type=checkbox]",
  combobox: "select, [role=combobox]",
  complementary: "aside",
  dialog: "dialog, [role=dialog]",
  document: "[role=document]",
  form: "form",
  group: "fieldset, [role=group]",
  heading: "h1, h2, h3",
  img: "img, [role=img]",
  link: "a[href]",
  list: "ul",
  listbox: "[role=listbox]",
  log: "[role=log]",
  main: "main",
  menu: "[role=menu]",
  menuitem: "[role=menuitem]",
  navigation: "nav",
  note: "[role=note]",
  option: "[role=option]",
  progressbar: "progress",
  radio: "input[type=radio]",
  region: "section",
  searchbox: "input[type=search]",
  separator: "hr",
  status: "[role=status]",
  switch: "[role=switch]",
  textbox: "input[type=text], textarea, [role=textbox]",
};

export type Role = keyof typeof ROLES;

export const KEYS = {
  backspace: "\uE003",
  tab: "\uE004",
  enter: "\uE007",
  shift: "\uE008",
  control: "\uE009",
  alt: "\uE00A",
  escape: "\uE00C",
  end: "\uE010",
  home: "\uE011",
  left: "\uE012",
  up: "\uE013",
  down: "\uE015",
};

const CLICK = [
  { type: "pointerDown", button: 0 },
  { type: "pointerUp", button: 0 },
];

/**
 * Runs in the page. It looks into shadow roots too, because the editor lives in one. Asking WebKit for a name costs a
 * request per element, so those are left out whose markup and labels lack one of `words`.
 */
function candidates(selector: string, within: Element | null, words: string[]): Element[] {
  const search = (root: ParentNode): Element[] =>
    [...root.querySelectorAll("*")].flatMap((element) => [
      ...(element.matches(selector) && element.checkVisibility({ visibilityProperty: true }) ? [element] : []),
      ...(element.shadowRoot ? search(element.shadowRoot) : []),
    ]);
  function hasWords(element: Element & { labels?: NodeListOf<Element> }) {
    const ids = element.getAttribute("aria-labelledby")?.split(" ") ?? [];
    const sources = [element, ...(element.labels ?? []), ...ids.flatMap((id) => document.getElementById(id) ?? [])];
    const text = sources.map((source) => `${source.outerHTML} ${source.textContent}`).join();
    return words.every((word) => text.includes(word));
  }
  return search(within ?? document).filter((element) => words.length === 0 || hasWords(element));
}

/** Words that every name which matches must contain. Of a pattern, only a literal start is used. */
function requiredWords(name: string | RegExp = ""): string[] {
  if (typeof name === "string") return name.match(/\w+/g) ?? [];
  if (name.ignoreCase || name.source.includes("|")) return [];
  return requiredWords(/^\^?([\w ]+)(?![*?{])/.exec(name.source)?.[1]);
}

/** Describes an element by role and accessible name. Each use looks it up afresh, and waits for it. */
export class Locator {
  constructor(
    private readonly send: () => Send,
    private readonly role: Role,
    private readonly name?: string | RegExp,
    private readonly parent?: Locator,
    private readonly limit?: number,
  ) {}

  get(role: Role, name?: string | RegExp): Locator {
    return new Locator(this.send, role, name, this);
  }

  /** The first match, where there may be several. */
  first = (): Locator => new Locator(this.send, this.role, this.name, this.parent, 1);

  /** How many elements match at this moment. */
  count = () => eventually(async () => (await this.all()).length);

  text = () => this.evaluate((element) => element.innerText);

  value = () => this.evaluate((element) => (element as HTMLInputElement).value);

  attribute = (name: string) => this.evaluate((element, key) => element.getAttribute(key), name);

  appears = () => eventually(() => this.one());

  disappears = () =>
    eventually(async () => {
      if ((await this.all()).length > 0) throw new Error(`The ${this} is still there.`);
    });

  /** Waits until the element's text holds `wanted`. */
  shows = (wanted: string) =>
    eventually(async () => {
      const text = await this.evaluateOn(await this.one(), (element) => element.innerText);
      if (!text.includes(wanted)) throw new Error(`The ${this} does not show "${wanted}". It shows:\n${text}`);
    });

  /** Waits until the element is enabled and has come to rest, as a person would. A dialog must pass axe before it is answered. */
  click = async () => {
    const objection = await eventually(async () => {
      const element = await this.one();
      const { ready, dialog } = await this.evaluateOn(element, async (target) => {
        const top = target.getBoundingClientRect().top;
        await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
        return {
          ready: target.ariaDisabled !== "true" && target.getBoundingClientRect().top === top,
          dialog: target.closest("dialog")?.querySelector("h2")?.textContent,
        };
      });
      if (!ready) throw new Error(`The ${this} is disabled or moving.`);
      const found = dialog ? await dialogFindings(this.send(), dialog) : [];
      if (found.length > 0) return `axe-core objects to the dialog "${dialog}":\n${found.join("\n")}`;
      await this.send()(`/element/${element[ELEMENT]}/click`, {});
    });
    if (objection) throw new Error(objection);
  };

  /** A click where the element is, on whatever covers it. */
  clickSpot = () => this.point(...CLICK);

  /** Two clicks on the same spot, the second after `pause` milliseconds and on whatever is there by then. */
  doubleClick = (pause = 0) => this.point(...CLICK, { type: "pause", duration: pause }, ...CLICK);

  async type(text: string) {
    await this.send()(`/element/${(await this.appears())[ELEMENT]}/value`, { text });
  }

  /** Runs `script` in the page, so it can use nothing but its arguments. */
  evaluate<Value, Argument>(script: (element: HTMLElement, argument: Argument) => Value, argument?: Argument) {
    return eventually(async () => this.evaluateOn(await this.one(), script, argument));
  }

  toString(): string {
    return `${this.role}${this.name ? ` "${this.name}"` : ""}${this.parent ? ` in the ${this.parent}` : ""}`;
  }

  private async point(...presses: object[]) {
    const actions = [{ type: "pointerMove", origin: await this.appears(), x: 0, y: 0 }, ...presses];
    await this.send()("/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  }

  private evaluateOn<Value, Argument>(
    element: ElementHandle,
    script: (element: HTMLElement, argument: Argument) => Value,
    argument?: Argument,
  ) {
    return this.run<Awaited<Value>>(script, [element, argument ?? null]);
  }

  private run<Value>(script: (...args: never[]) => unknown, args: unknown[]) {
    return this.send()<Value>("/execute/sync", { script: `return (${script})(...arguments)`, args });
  }

  private async one(): Promise<ElementHandle> {
    const [element, ...others] = (await this.all()).slice(0, this.limit);
    if (!element) throw new Error(`There is no ${this}.`);
    if (others.length > 0) throw new Error(`There is more than one ${this}.`);
    return element;
  }

  private async all(): Promise<ElementHandle[]> {
    const within = (await this.parent?.one()) ?? null;
    const wanted = this.name;
    const elements = await this.run<ElementHandle[]>(candidates, [ROLES[this.role], within, requiredWords(wanted)]);
    if (wanted === undefined) return elements;
    const found = [];
    for (const element of elements) {
      const name = (await this.send()<string>(`/element/${element[ELEMENT]}/computedlabel`)).trim();
      if (typeof wanted === "string" ? name === wanted : wanted.test(name)) found.push(element);
    }
    return found;
  }
}
