import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { launch } from "../support/browser";

const SCRIPTED = join(import.meta.dirname, "../../target/debug/scripted-agent");
const PLATFORM = `linux-${process.arch === "arm64" ? "aarch64" : "x86_64"}`;

/** An ACP registry and an npm registry on loopback. Each agent in them answers "Hello from the registry." */
async function startRegistry() {
  const folder = await mkdtemp(join(tmpdir(), "frond-registry-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const script = join(folder, "script.json");
  await writeFile(script, JSON.stringify({ turns: [{ steps: [{ say: "Hello from the registry." }] }] }));
  await mkdir(join(folder, "package"));
  const program = `#!/bin/sh\n[ "$1 $MARK" = "--acp yes" ] && exec ${SCRIPTED} ${script}\n`;
  await writeFile(join(folder, "package/run"), program, { mode: 0o755 });
  const manifest = { name: "@acme/packed", version: "1.0.0", bin: { other: "run" } };
  await writeFile(join(folder, "package/package.json"), JSON.stringify(manifest));
  const tar = execFileSync("tar", ["-cz", "package"], { cwd: folder });

  const requests: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    requests.push(url);
    const body = files[decodeURIComponent(url)];
    response.writeHead(body ? 200 : 404).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const origin = `http://127.0.0.1:${(server.address() as { port: number }).port}`;

  const start = { args: ["--acp"], env: { MARK: "yes" } };
  const sum = (bytes: Buffer | string) => createHash("sha256").update(bytes).digest("hex");
  const binary = (file: string, cmd: string, sha256: string) => ({
    binary: { [PLATFORM]: { archive: `${origin}/${file}`, cmd, sha256, ...start } },
  });
  const distributions = {
    Archived: binary("a.tar.gz", "./package/run", sum(tar).toUpperCase()),
    Bare: binary("bare", "./bare", sum(program)),
    Packed: { npx: { package: "@acme/packed@1.0.0", ...start } },
    Pythonic: { uvx: { package: "pythonic==1.0.0", ...start } },
    Tampered: binary("a.tar.gz", "./package/run", sum("another")),
    Astray: binary("a.tar.gz", "/bin/sh", sum(tar)),
    Foreign: { binary: { "plan9-mips": { archive: `${origin}/bare`, cmd: "./bare" } } },
    "Claude-ACP": { npx: { package: "claude" } },
  };
  const agents = Object.entries(distributions).map(([name, distribution]) => ({
    id: name.toLowerCase(),
    name,
    version: "1.0.0",
    description: "<b>An agent</b>",
    distribution,
  }));
  const versions = { "1.0.0": { ...manifest, dist: { tarball: `${origin}/a.tar.gz` } } };
  const files: Record<string, Buffer | string> = {
    "/registry.json": JSON.stringify({ version: "1.0.0", agents: [...agents, { id: "malformed" }] }),
    "/a.tar.gz": tar,
    "/bare": program,
    "/@acme/packed": JSON.stringify({ name: manifest.name, "dist-tags": { latest: "1.0.0" }, versions }),
  };
  return { origin, requests, stop, program: join(folder, "package/run") };
}

test("agents are installed from the registry on request, and then run without it", async () => {
  const registry = await startRegistry();
  const app = await launch({
    environment: {
      FROND_REGISTRY_URL: `${registry.origin}/registry.json`,
      npm_config_registry: registry.origin,
      npm_config_update_notifier: "false",
    },
  });
  const tool = (name: string, line: string) =>
    writeFile(join(app.programs, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  await tool("npm", `PATH=${dirname(process.execPath)}:/usr/bin:/bin exec npm "$@"`);
  await tool(
    "uv",
    `[ "$*" = "tool install -- pythonic==1.0.0" ] && install -D ${registry.program} "$UV_TOOL_BIN_DIR/pythonic"`,
  );
  const installed = () => readdir(join(app.home, "agents/registry"));
  const [more, dialog] = [app.get("region", "More agents"), app.get("dialog")];
  async function install(name: string) {
    await more.get("article", name).get("button", "Install…").click();
    await dialog.get("button", "Install").click();
  }

  await app.click(/^Settings/);
  await more.appears();
  expect(registry.requests).toEqual([]);
  await app.click("List the registry");
  await more.get("article", "Foreign").shows("Not for this system");
  await more.get("article", "Bare").shows("<b>An agent</b>");
  expect(await more.get("article").count()).toBe(7);
  await app.screenshot("registry");
  for (const [name, cause] of [
    ["Tampered", "and the registry says"],
    ["Astray", "holds no /bin/sh"],
  ] as const) {
    await install(name);
    await dialog.shows(cause);
    expect(await app.findings()).toEqual([]);
    await dialog.get("button", "Cancel").click();
  }
  expect(await installed()).toEqual([]);

  const names = ["Archived", "Bare", "Packed", "Pythonic"];
  for (const name of names) {
    await install(name);
    await app.get("region", "Custom agents").get("article", name).appears();
    await app.click("List the registry");
    await more.get("article", name).shows("Installed");
  }
  registry.stop();
  await app.click("Hide the list");
  await app.click("List the registry");
  await more.shows("it cannot be reached");
  for (const name of names) {
    const run = ["run", "--dir", app.project, "--agent", name, "Hi"];
    const printed = execFileSync(join(SCRIPTED, "../frond"), run, { env: app.variables, stdio: "pipe" });
    expect(`${printed}`).toContain("Hello from the registry.");
  }

  await app.get("article", "Bare").get("button", "Remove").click();
  await dialog.get("button", "Remove").click();
  await expect.poll(installed).toHaveLength(3);
});

test("a preset runs a second time with a folder of its own", async () => {
  const app = await launch({ turns: [{ steps: [{ say: "Done." }] }] });
  const seen = join(app.root, "seen");
  const program = `#!/bin/sh\necho "$CODEX_HOME" >> ${seen}\nexec ${app.scripted.command} ${app.scripted.args.join(" ")}\n`;
  await writeFile(join(app.programs, "codex-acp"), program, { mode: 0o755 });
  await app.click(/^Settings/);
  await app.get("article", "Codex").get("button", "Add account").click();
  await app.get("dialog").get("button", "Add").click();
  await app.get("article", "Codex at work").appears();
  for (const agent of ["Codex", "Codex at work"])
    execFileSync(join(SCRIPTED, "../frond"), ["run", "--dir", app.project, "--agent", agent, "Hi"], {
      env: app.variables,
      stdio: "pipe",
    });
  const [folder] = await readdir(join(app.home, "agents/accounts"));
  expect(await readFile(seen, "utf8")).toBe(`\n${join(app.home, "agents/accounts", `${folder}`)}\n`);
});
