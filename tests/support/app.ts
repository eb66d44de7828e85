import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, realpath, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { axeFindings } from "./axe";
import { KEYS, Locator, type Role } from "./locator";
import { eventually, type Send, startDriver } from "./webdriver";

const TARGET = resolve(import.meta.dirname, "../../target");
export const FROND = join(TARGET, "debug/frond");

/** What the agent named "Scripted" plays. `crates/scripted-agent/README.md` has the format. */
export type Turn = { when?: string; word?: string; steps: object[] };

export const tag = (type: string, payload: object) =>
  `\n<fyllo-action type="${type}">\n${JSON.stringify(payload)}\n</fyllo-action>\n`;

export type Options = {
  turns?: Turn[];
  /** More of the script: its `modes`, say. */
  script?: object;
  agents?: Record<string, object>;
  args?: string[];
  /** Makes the project a git repository with one commit. */
  repository?: boolean;
  /** Runs once the scratch folders are there, before Frond opens. */
  before?: (app: App) => unknown;
  /** Takes the place of the scratch values. */
  environment?: Record<string, string>;
};

/** Opens the real window. `browser.ts` has the same for a browser. */
export const launch = (options: Options = {}) => prepare(WindowApp, options);

/**
 * Opens Frond with a scratch home, and ends it with the test.
 * Given `turns`, it opens on a new session with the agent "Scripted" in a scratch project.
 */
export async function prepare<Kind extends App>(
  Kind: new (root: string, environment?: Record<string, string>) => Kind,
  options: Options,
) {
  if (!existsSync(FROND)) throw new Error("Frond is not built. Run cargo build.");
  const root = await realpath(await mkdtemp(join(tmpdir(), "frond-window-")));
  const app = new Kind(root, options.environment);
  onTestFinished(async ({ task }) => {
    try {
      if (task.result?.state === "fail") await app.explainFailure(task.name);
    } finally {
      await app.kill();
      await rm(root, { recursive: true, maxRetries: 10 });
    }
  });

  await Promise.all([app.home, app.project, app.programs].map((folder) => mkdir(folder)));
  await writeFile(
    join(root, "script.json"),
    JSON.stringify({ ...options.script, turns: options.turns ?? [], log: join(root, "agent.jsonl") }),
  );
  if (options.repository) {
    app.git("init", "--quiet", "--initial-branch=main");
    app.git("commit", "--allow-empty", "--message=Start");
  }
  const scripted = options.turns && { Scripted: app.scripted };
  await writeFile(app.settings, JSON.stringify({ agent_servers: { ...scripted, ...options.agents } }));
  await options.before?.(app);
  await app.open(options.args ?? (scripted ? [app.project, "--agent", "Scripted"] : []));
  return app;
}

/** Runs in the page. WebKit answers for a screenshot only at its next paint, which a still page never has. */
function keepPainting() {
  const pixel = document.body.appendChild(document.createElement("div"));
  Object.assign(pixel.style, { position: "fixed", width: "1px", height: "1px" });
  pixel.animate({ backgroundColor: ["#80808001", "#80808008"] }, { duration: 100, iterations: Infinity });
}

export abstract class App {
  readonly home: string;
  readonly settings: string;
  readonly project: string;
  /** A folder at the front of the app's PATH. */
  readonly programs: string;
  /** The settings entry of the agent "Scripted". */
  readonly scripted: { command: string; args: string[] };

  readonly sidebar = this.get("navigation");
  readonly transcript = this.get("log", "Transcript");
  readonly composer = this.get("textbox", "Message");
  readonly rail = this.get("complementary", "Session events");
  readonly editor = this.get("region", "Editor");

  constructor(
    readonly root: string,
    private readonly environment: Record<string, string> = {},
  ) {
    this.home = join(root, "frond");
    this.settings = join(this.home, "settings.json");
    this.project = join(root, "orchard");
    this.programs = join(root, "bin");
    this.scripted = { command: FROND, args: ["scripted-agent", join(root, "script.json")] };
  }

  get(role: Role, name?: string | RegExp): Locator {
    return new Locator(() => this.send, role, name);
  }

  click = (button: string | RegExp) => this.get("button", button).click();

  say = (message: string) => this.composer.type(message + KEYS.enter);

  /** Waits until the transcript shows `text` and the turn is over. */
  async replied(text: string) {
    await this.transcript.shows(text);
    await this.transcript.get("status").disappears();
  }

  /** What axe-core finds serious or critical on the screen, light or dark. */
  findings = () => axeFindings(this.send);

  /** Presses keys together, wherever the focus is. */
  async press(...keys: string[]) {
    const strokes = (type: string) => keys.map((value) => ({ type, value }));
    const actions = [...strokes("keyDown"), ...strokes("keyUp").reverse()];
    await this.send("/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  /** Types at the end of the document that is open in the editor. */
  async append(text: string) {
    await this.editor.get("radio", "Source").click();
    await this.editor.get("textbox", "Document source").evaluate((source) => source.focus());
    await this.press(KEYS.control, KEYS.end);
    await this.write(text);
  }

  /** Types wherever the focus is. */
  async write(text: string) {
    for (const key of text) await this.press(key);
  }

  /** Runs git in the project, without the configuration of whoever runs the tests. */
  git(...args: string[]): string {
    const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    return execFileSync("git", [...author, ...args], {
      cwd: this.project,
      env: { PATH: "/usr/bin:/bin" },
      encoding: "utf8",
      stdio: "pipe",
    });
  }

  /** Puts a shell script on the app's PATH, and gives a function that reads the arguments of its last run. */
  async addProgram(name: string, script = ""): Promise<() => Promise<string[]>> {
    const path = join(this.programs, name);
    await writeFile(path, `#!/bin/sh\nprintf '%s\\0' "$@" > "$0.arguments"\n${script}\n`, { mode: 0o755 });
    return async () => (await readFile(`${path}.arguments`, "utf8")).split("\0").slice(0, -1);
  }

  /** Writes a file of the project as editors and git do: beside it first, then renamed into place. */
  async saveOutside(file: string, text: string) {
    const path = join(this.project, file);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(`${path}.tmp`, text);
    await rename(`${path}.tmp`, path);
  }

  /** The parameters of each call of `method` that the agent "Scripted" has received. */
  async received<Parameters>(method: string): Promise<Parameters[]> {
    const lines = (await readFile(join(this.root, "agent.jsonl"), "utf8")).split("\n").slice(0, -1);
    return lines
      .map((line) => JSON.parse(line) as { method?: string; params: Parameters })
      .filter((message) => message.method === method)
      .map((message) => message.params);
  }

  /** The text of each prompt that the agent "Scripted" has received, context included. */
  async prompts(): Promise<string[]> {
    const prompts = await this.received<{ prompt: { text?: string }[] }>("session/prompt");
    return prompts.map(({ prompt }) => prompt.map((block) => block.text).join("\n"));
  }

  async resize(width: number, height: number) {
    await this.send("/window/rect", { width, height });
    await eventually(async () => {
      const size = await this.send("/execute/sync", { script: "return innerWidth + 'x' + innerHeight", args: [] });
      if (size !== `${width}x${height}`) throw new Error(`The window is ${size}.`);
    });
  }

  /** Saves `target/screenshots/NAME.png`, and with `FROND_TEST_DARK` set, `NAME-dark.png` too. */
  async screenshot(name: string): Promise<string> {
    const path = join(TARGET, "screenshots", `${name}.png`);
    await mkdir(join(TARGET, "screenshots"), { recursive: true });
    await writeFile(path, await this.send<string>("/screenshot"), "base64");
    if (process.env.FROND_TEST_DARK) {
      const swap =
        "const { dataset } = document.documentElement, was = dataset.theme; dataset.theme = arguments[0]; return was";
      const theme = await this.send("/execute/sync", { script: swap, args: ["dark"] });
      await writeFile(path.replace(/\.png$/, "-dark.png"), await this.send<string>("/screenshot"), "base64");
      await this.send("/execute/sync", { script: swap, args: [theme] });
    }
    return path;
  }

  /** Nothing is inherited, so that no test can reach the account or the data of whoever runs it. */
  get variables(): Record<string, string> {
    return {
      HOME: this.root,
      FROND_HOME: this.home,
      PATH: `${this.programs}:/usr/bin:/bin`,
      LANG: "C.UTF-8",
      SHELL: "/bin/sh",
      NO_AT_BRIDGE: "1",
      ...this.environment,
    };
  }

  /** `args` are those of `frond`. */
  abstract open(args?: string[]): Promise<void>;

  /** Ends the app with no chance to save anything. */
  abstract kill(): Promise<void>;

  /** Kills the app, and opens it again with no arguments. */
  async restart() {
    await this.kill();
    await this.open();
  }

  async explainFailure(test: string) {
    const saved = await this.screenshot(`failed-${test.replace(/\W+/g, "-")}`).catch(String);
    console.error(`${this.log()}\nThe screen: ${saved}`);
  }

  protected abstract log(): string | undefined;

  protected abstract get send(): Send;
}

class WindowApp extends App {
  private driver?: Awaited<ReturnType<typeof startDriver>>;
  private window?: { send: Send; pid: number };

  async open(args: string[] = []) {
    this.driver = await startDriver(this.variables);
    this.window = await this.driver.open(FROND, args);
    await this.get("main").appears();
  }

  async kill() {
    const { window, driver } = this;
    this.window = this.driver = undefined;
    if (window && existsSync(`/proc/${window.pid}`)) process.kill(window.pid, "SIGKILL");
    await driver?.stop();
  }

  override async screenshot(name: string) {
    await this.send("/execute/sync", { script: `(${keepPainting})()`, args: [] });
    return super.screenshot(name);
  }

  protected log = () => this.driver?.log();

  protected get send(): Send {
    if (!this.window) throw new Error("The window is not open.");
    return this.window.send;
  }
}
