import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { launch } from "../support/app";

const _DONE = { steps: [{ say: "Done." }] };
const ASKS = { when: "Edit", steps: [{ waitFor: "go" }, { edit: { path: "a.txt", text: "new" }, ask: true }] };

/** A session bus that can start no services, and all that is sent over it. */
async function privateBus() {
  const folder = await mkdtemp(join(tmpdir(), "frond-bus-"));
  const address = `unix:path=${folder}/bus`;
  const policy =
    '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>';
  await writeFile(join(folder, "bus.conf"), `<busconfig><listen>${address}</listen>${policy}</busconfig>`);
  const start = (program: string, ...args: string[]) => {
    const child = spawn(program, args, { env: { PATH: "/usr/bin:/bin" }, stdio: ["ignore", "pipe", "ignore"] });
    onTestFinished(() => void child.kill());
    return child.stdout;
  };
  onTestFinished(() => rm(folder, { recursive: true }));

  await once(start("dbus-daemon", `--config-file=${folder}/bus.conf`, "--nofork", "--print-address"), "data");
  let traffic = "";
  const monitor = start("dbus-monitor", "--address", address, "member=Notify").on("data", (chunk) => {
    traffic += chunk;
  });
  await once(monitor, "data");
  return { address, traffic: () => traffic };
}

test("a session out of sight sends a notification, and a missing service shows no error", async () => {
  const bus = await privateBus();
  const app = await launch({ turns: [ASKS], environment: { DBUS_SESSION_BUS_ADDRESS: bus.address } });
  await app.kill();
  await writeFile(app.settings, JSON.stringify({ agent_servers: { "<b>R&D</b>": app.scripted } }));
  await app.open([app.project, "--agent", "<b>R&D</b>"]);
  await app.say("Edit <i>this</i>");
  await app.transcript.shows("Edit <i>this</i>");
  await app.click("Tasks");
  await app.saveOutside("go", "");

  await expect.poll(bus.traffic).toContain('"&lt;b&gt;R&amp;D&lt;/b&gt; needs your answer."');
  expect(bus.traffic()).toContain('"Edit <i>this</i>"');
  await app.sidebar.shows("Needs you");
  expect(await app.get("alert").count()).toBe(0);
});
