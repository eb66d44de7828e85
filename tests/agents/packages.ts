import { chmod, readFile } from "node:fs/promises";
import { join } from "node:path";
import { createScratch, writeFiles } from "./scratch";
import { BEFORE } from "./steps";

export const WITH_NPM = "cd web && npm i zod";
export const WITH_PNPM = "cd web && pnpm add zod";

/** A project in which `npm` and `pnpm` only note that they ran. */
export async function createProject() {
  const scratch = await createScratch();
  const { project, environment } = scratch;
  const noting = '#!/bin/sh\necho "$(basename "$0") $*" >> ran.log\n';
  await writeFiles(project, { "web/ran.log": "", "valves.toml": `${BEFORE}\n` });
  // Agents run commands in a login shell, which would forget the PATH.
  await writeFiles(environment.HOME, { "bin/npm": noting, "bin/pnpm": noting, ".profile": 'PATH="$HOME/bin:$PATH"' });
  for (const name of ["npm", "pnpm"]) await chmod(join(environment.HOME, "bin", name), 0o755);
  Object.assign(environment, {
    PATH: `${environment.HOME}/bin:${environment.PATH}`,
    FROND_HOME: join(environment.FROND_HOME, "Jo's data"),
    // Otherwise Claude refuses its most permissive mode to root.
    IS_SANDBOX: "1",
  });
  const read = (path: string) => readFile(join(project, path), "utf8");
  return { scratch, read, ran: async () => (await read("web/ran.log")).split("\n").filter(Boolean) };
}
