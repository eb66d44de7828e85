/** Opens Frond, or a page in the bare Tauri window, on a display of its own. */

import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { eventually, startDriver } from "../../tests/support/webdriver";
import { cpu, pss, tree } from "../processes";
import { program } from "../programs";

export type Window = Awaited<ReturnType<typeof open>>;

/** A program with its arguments, and the folder that it keeps its data in. */
export type Subject = { binary: string; args: string[]; home: string };

export const environment = (home: string): Record<string, string> => ({
  HOME: home,
  FROND_HOME: home,
  PATH: "/usr/bin:/bin",
  LANG: "C.UTF-8",
  SHELL: "/bin/sh",
  NO_AT_BRIDGE: "1",
});

/** Frond on a new session in an empty project, with an agent that plays `turns`. */
export async function frond(scratch: string, turns: object[] = []): Promise<Subject & { project: string }> {
  const root = await mkdtemp(join(scratch, "frond-"));
  const [home, project, script] = [join(root, "home"), join(root, "orchard"), join(root, "script.json")];
  await Promise.all([mkdir(home), mkdir(project), writeFile(script, JSON.stringify({ turns }))]);
  const agent = { command: program("scripted-agent"), args: [script] };
  await writeFile(join(home, "settings.json"), JSON.stringify({ agent_servers: { Scripted: agent } }));
  return { binary: program("frond"), args: [project, "--agent", "Scripted"], home, project };
}

export async function bare(scratch: string, page: string): Promise<Subject> {
  return { binary: program("bare-window"), args: [page], home: await mkdtemp(join(scratch, "bare-")) };
}

export async function inWindow<Value>(subject: Subject, work: (window: Window) => Promise<Value>): Promise<Value> {
  const driver = await startDriver(environment(subject.home));
  let pid: number | undefined;
  try {
    const launched = Date.now();
    const session = await driver.open(subject.binary, subject.args);
    pid = session.pid;
    return await work(await open(session, driver.display, launched));
  } finally {
    if (pid) process.kill(pid, "SIGKILL");
    await driver.stop();
  }
}

type Session = Awaited<ReturnType<Awaited<ReturnType<typeof startDriver>>["open"]>>;

async function open({ send, pid }: Session, display: string, launched: number) {
  /** Runs `script` in the page. tsx wraps named functions in calls of `__name`. */
  const run = <Value, Arguments extends unknown[]>(script: (...args: Arguments) => Value, ...args: Arguments) =>
    send<Awaited<Value>>("/execute/sync", {
      script: `const __name = (it) => it; return (${script})(...arguments)`,
      args,
    });

  /** Waits until `script` gives a result. */
  const until = <Value, Arguments extends unknown[]>(script: (...args: Arguments) => Value, ...args: Arguments) =>
    eventually(async () => {
      const result = await run(script, ...args);
      if (!result) throw new Error(`The page never came to this: ${script}`);
      return result;
    });

  const usable = await until(() => {
    const [mark] = performance.getEntriesByName("usable");
    return mark && document.activeElement?.ariaLabel === "Message" ? performance.timeOrigin + mark.startTime : 0;
  });
  const processes = () => tree(pid, /scripted-agent/);

  return {
    run,
    until,
    display,
    /** Milliseconds from the launch to the first painted frame with the focused composer. */
    startedIn: usable - launched,
    cpu: () => cpu(processes()),
    pss: () => pss(processes()),
  };
}
