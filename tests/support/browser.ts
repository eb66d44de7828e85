import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, onTestFinished } from "vitest";
import { App, FROND, type Options, prepare } from "./app";
import { type Chromium, startChromium } from "./chromium";
import { startRelay } from "./relay";
import { startServer } from "./serve";

/** Runs `frond serve`, and signs a headless Chromium in to it. */
export const launch = (options: Options = {}) => prepare(BrowserApp, options);

/** Starting a browser takes longer than most tests. Each test has a port, and so a storage, of its own. */
let shared: Promise<Chromium> | undefined;
afterAll(async () => (await shared)?.stop());

export class BrowserApp extends App {
  server?: Awaited<ReturnType<typeof startServer>>;
  chromium?: Chromium;
  private port = "0";

  /** After a kill the browser is still signed in, and opens the start page. */
  async open(args: string[] = []) {
    const isFirst = !this.chromium;
    shared ??= startChromium();
    [this.server] = await Promise.all([
      startServer(FROND, this.variables, [`--port=${this.port}`]),
      isFirst && this.use(shared),
    ]);
    const { origin, hash, port } = this.server.url;
    this.port = port;
    if (isFirst) await this.chromium?.devtools("Storage.clearDataForOrigin", { origin, storageTypes: "all" });
    const [dir, , agent] = args;
    const page = dir ? `new?${new URLSearchParams({ dir, ...(agent && { agent }) })}` : "";
    await this.visit(`${origin}/${page}${isFirst ? hash : ""}`);
  }

  /** The page stays, and loses its connection. */
  killServer = async () => await this.server?.kill();

  async kill() {
    await this.killServer();
    await this.chromium?.send("/url", { url: "about:blank" });
  }

  async visit(url: string) {
    await this.send("/url", { url });
    await this.get("main").appears();
  }

  address = async () => new URL(await this.send<string>("/url"));
  back = () => this.send("/back", {});
  reload = () => this.send("/refresh", {});

  /** Below 720 pixels it is a phone, with a touch screen. */
  override async resize(width: number, height: number) {
    const mobile = width < 720;
    await this.chromium?.devtools("Emulation.setDeviceMetricsOverride", {
      width,
      height,
      deviceScaleFactor: 1,
      mobile,
    });
    await this.chromium?.devtools("Emulation.setTouchEmulationEnabled", { enabled: mobile });
  }

  /** Signs another browser in, through a link that the test can cut. */
  async addDevice(width = 1360) {
    const device = new BrowserApp(this.root);
    const relay = await startRelay(Number(this.port));
    onTestFinished(relay.stop);
    await device.startBrowser();
    await device.resize(width, 844);
    const link = await newLink(this);
    link.port = `${relay.port}`;
    await device.visit(link.href);
    return Object.assign(device, { relay });
  }

  /** One of its own, with no cookie. */
  async startBrowser() {
    const chromium = startChromium();
    onTestFinished(async () => (await chromium).stop());
    await this.use(chromium);
  }

  private async use(chromium: Promise<Chromium>) {
    this.chromium = await chromium;
    await this.resize(1360, 860);
    await this.chromium.devtools("Browser.grantPermissions", {
      permissions: ["clipboardReadWrite", "clipboardSanitizedWrite"],
    });
  }

  protected log = () => this.server?.log();

  protected get send() {
    if (!this.chromium) throw new Error("The browser is not open.");
    return this.chromium.send;
  }
}

/** As a user gets one for a Frond that already runs. */
export const newLink = async (app: App) =>
  new URL((await promisify(execFile)(FROND, ["serve"], { env: app.variables })).stdout);
