import { existsSync } from "node:fs";
import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import type { Preset } from "./presets";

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
      PATH: `${INSTALLED}/bin:${INSTALLED}/node_modules/.bin:/usr/bin:/bin`,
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
export async function connectToStub(scratch: Scratch, preset: Preset, url: string) {
  if (!existsSync(join(INSTALLED, "node_modules"))) {
    throw new Error("The test agents are not installed. Run scripts/install-test-agents.");
  }
  const { path, text } = preset.configuration(url);
  const file = join(scratch.environment.HOME, path);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, text);
  Object.assign(scratch.environment, preset.environment(url), {
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
    NO_PROXY: "127.0.0.1,localhost",
  });
}
