// The real window with an engine in another process: on this machine, and behind a real sshd on loopback.

import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { type App, FROND, launch } from "../support/app";
import { BrowserApp, newLink } from "../support/browser";
import { KEYS } from "../support/locator";
import { startRelay } from "../support/relay";
import { startServer } from "../support/serve";
import { end, eventually, freePort } from "../support/webdriver";

const TURNS = [
  {
    word: "Wait",
    steps: [
      { say: "Waiting." },
      { waitFor: "../go" },
      { edit: { path: "done.txt", text: "Done.\n" } },
      { say: "Done waiting." },
    ],
  },
  { steps: [{ say: "Heard {{prompt}}." }] },
];
const run = promisify(execFile);

async function finishTurn(app: App) {
  await writeFile(join(app.root, "go"), "");
  await expect.poll(() => readFile(join(app.project, "done.txt"), "utf8")).toBe("Done.\n");
}

test("a window attaches to a server, takes later starts, and stops nothing when it closes", async () => {
  const before = async (app: App) => onTestFinished((await startServer(FROND, app.variables)).kill);
  const app = await launch({ turns: TURNS, before });
  await app.say("Wait");
  await app.transcript.shows("Waiting.");
  await app.kill();
  await finishTurn(app);
  await app.open();
  await app.sidebar.get("button", /^Wait/).click();
  await app.replied("Done waiting.");

  await run(FROND, [app.programs], { env: { ...app.variables, DISPLAY: "none" } });
  await expect.poll(app.get("textbox", "Folder").value).toBe(app.programs);
  await run(FROND, ["serve", "--stop"], { env: app.variables });
  await app.get("status", "Connection").shows("`frond serve` has ended");
});

test("a window switches web access on, with a code that signs a phone in, and off again", async () => {
  const app = await launch({ turns: TURNS });
  await app.say("Hello");
  await app.replied("Heard Hello.");
  await app.click("Settings");
  const web = app.get("region", "Web access");
  await app.get("textbox", "Port").type(`${KEYS.backspace.repeat(4)}${await freePort()}`);
  await web.get("switch").click();
  await web.get("img", "QR code of the link").evaluate((code) => code.scrollIntoView({ block: "center" }));
  const scanned = execFileSync("zbarimg", ["--raw", "--quiet", "--nodbus", await app.screenshot("web-access")], {
    encoding: "utf8",
  });

  const phone = new BrowserApp(app.root);
  await phone.startBrowser();
  await phone.visit(scanned.trim());
  await phone.sidebar.shows("Hello");
  await web.shows("Connected now");
  await app.screenshot("web-devices");

  await app.restart();
  expect((await newLink(app)).origin).toBe(new URL(scanned).origin);
  await app.click("Settings");
  await web.shows("Connected now");
  await web.get("switch").click();
  await phone.get("status", "Connection").appears();
  await expect(fetch(scanned)).rejects.toThrow();
});

/** The other machine has a home and a PATH of its own. Its name in the user's SSH config is `barn`. */
async function startBarn(app: App) {
  const home = join(app.root, "barn");
  const at = (name: string) => join(home, name);
  await mkdir(at(".cargo/bin"), { recursive: true });
  await mkdir(at("data"));
  await symlink(FROND, at(".cargo/bin/frond"));
  await symlink(app.project, at("orchard"));
  await writeFile(at("data/settings.json"), await readFile(app.settings));
  for (const key of ["host", "user"]) await run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", at(key)]);
  const env = { HOME: home, FROND_HOME: at("data"), PATH: "/usr/bin:/bin" };
  const port = await freePort();
  const settings = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${at("host")}`,
    `AuthorizedKeysFile ${at("user.pub")}`,
    `SetEnv ${Object.entries(env)
      .map((pair) => pair.join("="))
      .join(" ")}`,
    "PidFile none",
    "StrictModes no",
    "PasswordAuthentication no",
    "PermitUserRC no",
    // The account may be locked, which only PAM lets a key pass.
    `UsePAM ${userInfo().uid === 0 ? "yes" : "no"}`,
    `ForceCommand echo "Welcome to the barn"; ${Object.entries(env)
      .map((pair) => pair.join("="))
      .join(" ")} sh -c "$SSH_ORIGINAL_COMMAND"`,
  ];
  await writeFile(at("sshd_config"), settings.join("\n"));
  if (userInfo().uid === 0) await mkdir("/run/sshd", { recursive: true });
  const sshd = spawn("/usr/sbin/sshd", ["-D", "-f", at("sshd_config")], { env: {}, stdio: "ignore" });
  const relay = await startRelay(port);
  onTestFinished(async () => {
    await run(FROND, ["serve", "--stop"], { env }).catch(() => {});
    relay.stop();
    await end(sshd);
  });
  await eventually(async () => void (await once(connect(port, "127.0.0.1").end().resume(), "connect")));

  const config = [
    `HostName 127.0.0.1`,
    `Port ${relay.port}`,
    `IdentityFile ${at("user")}`,
    `UserKnownHostsFile ${at("known")}`,
    "StrictHostKeyChecking accept-new",
    "LogLevel ERROR",
  ];
  await writeFile(at("config"), `Host barn\n${config.join("\n")}`);
  // `ssh` looks for its config in the account's real home, whatever HOME says.
  await app.addProgram("ssh", `exec /usr/bin/ssh -F ${at("config")} "$@"`);
  return { relay, env, frond: at(".cargo/bin/frond") };
}

test("over SSH a turn goes on while the link is cut, the window reconnects, and rules are copied on request", async () => {
  let barn!: Awaited<ReturnType<typeof startBarn>>;
  async function before(app: App) {
    barn = await startBarn(app);
    await run(FROND, ["rules", "add", "Use pnpm", "--everywhere", "--command", "npm install"], { env: app.variables });
  }
  const app = await launch({ turns: TURNS, before, args: ["ssh://barn/~/orchard", "--agent", "Scripted"] });
  const rules = async () => (await run(FROND, ["rules", "--json"], { env: barn.env })).stdout;
  const notice = app.get("region", "Whose rules hold");
  await notice.shows("Agents run on barn");
  expect(await rules()).not.toContain("Use pnpm");
  await app.screenshot("ssh");
  await app.click("Copy this computer's rules");
  await notice.shows("Copied 1 rule.");
  expect(await rules()).toMatch(/Use pnpm.*npm install/s);
  await app.click("Got it");
  await app.click("Browse");
  await app.get("dialog").shows("These are on barn.");
  await app.click("Cancel");

  await app.say("Wait");
  await app.transcript.shows("Waiting.");
  barn.relay.set("down");
  await app.get("status", "Connection").shows("ssh could not connect to barn");
  await app.composer.type("After");
  await app.screenshot("ssh-lost");
  await finishTurn(app);
  barn.relay.set("up");
  await app.replied("Done waiting.");
  await app.say("wards");
  await app.replied("Heard Afterwards.");
  expect((await app.prompts())[0]).toContain("Use pnpm");
  expect((await run(FROND, ["sessions", "--json"], { env: app.variables })).stdout.trim()).toBe("[]");
});

test("a frond over there that is missing, older or of another version is named, with the remedy", async () => {
  const app = await launch();
  const barn = await startBarn(app);
  const open = () =>
    run(FROND, ["ssh://barn/srv"], { env: { ...app.variables, DISPLAY: "none" } }).catch(({ stderr }) => stderr);
  await rm(barn.frond);
  expect(await open()).toMatch(/There is no `frond` on the PATH of barn.*cargo install/);
  await writeFile(barn.frond, "#!/bin/sh\necho \"error: unexpected argument '--stdio' found\" >&2; exit 2", {
    mode: 0o755,
  });
  expect(await open()).toMatch(/barn has an older Frond.*cargo install/);
  await writeFile(barn.frond, "#!/bin/sh\necho frond attached 9.0.0-abc; cat");
  expect(await open()).toMatch(/barn has Frond 9\.0\.0-abc, and this is .*cargo install/);
});
