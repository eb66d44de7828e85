import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, readlink, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { MADE_UP_KEY, type Preset, type User } from "./presets";

export const TARGET = resolve(import.meta.dirname, "../../target");
const INSTALLED = join(TARGET, "test-agents");

/** A project folder, and the whole environment of every program that a test runs. */
export interface Scratch {
  project: string;
  environment: Record<string, string> & { HOME: string; FROND_HOME: string };
}

/** Inherits nothing, so that an agent cannot find the account of whoever runs the tests. */
export async function createScratch(): Promise<Scratch> {
  const root = await realpath(await mkdtemp(join(tmpdir(), "frond-agents-")));
  onTestFinished(() => rm(root, { recursive: true, maxRetries: 5 }));
  const folder = async (name: string) => {
    await mkdir(join(root, name));
    return join(root, name);
  };
  return {
    project: await folder("project"),
    environment: {
      HOME: await folder("home"),
      FROND_HOME: await folder("frond"),
      TMPDIR: await folder("tmp"),
      PATH: `${INSTALLED}/bin:${INSTALLED}/node_modules/.bin:${INSTALLED}/on-request/node_modules/.bin:/usr/bin:/bin`,
      SHELL: "/bin/bash",
      LANG: "C.UTF-8",
      DO_NOT_TRACK: "1",
      METADATA_SERVER_DETECTION: "none",
      AWS_EC2_METADATA_DISABLED: "true",
      npm_config_offline: "true",
    },
  };
}

/** Points the agent at the stub, which as its proxy also turns away all its other traffic. */
export async function connectToStub(scratch: Scratch, preset: Preset, url: string, given: User = {}) {
  const user: User = { login: "variable", ...given };
  if (!existsSync(join(INSTALLED, preset.onRequest ? "on-request" : "", "node_modules/.installed-from"))) {
    throw new Error(
      `${preset.name} is not installed. Run scripts/install-test-agents${preset.onRequest ? " --all" : ""}.`,
    );
  }
  const files = { ...preset.files(url, user), ...(user.login === "stored" && preset.storedLogin) };
  await writeFiles(scratch.environment.HOME, files);
  Object.assign(
    scratch.environment,
    preset.environment(url, user),
    user.login === "variable" && { [preset.keyVariable]: MADE_UP_KEY },
    {
      HTTP_PROXY: url,
      HTTPS_PROXY: url,
      NO_PROXY: "127.0.0.1,localhost",
    },
  );
}

export async function writeFiles(folder: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
}

/** The command lines of the processes that work in the project, as an agent and all that it starts do. */
export async function processesIn({ project }: Scratch): Promise<string[]> {
  const ids = (await readdir("/proc")).filter((name) => /^\d+$/.test(name));
  const commandLines = ids.map(async (id) => {
    try {
      if ((await readlink(`/proc/${id}/cwd`)) !== project) return [];
      return [(await readFile(`/proc/${id}/cmdline`, "utf8")).replaceAll("\0", " ").trim()];
    } catch {
      // It has ended, or it is another user's.
      return [];
    }
  });
  return (await Promise.all(commandLines)).flat();
}
