// The `jfyi` program, as a user runs it.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { ofKind, program, runTurn } from "../agents/programs";
import { createScratch } from "../agents/scratch";
import { environment, run, serve, token } from "./standalone";

const newHome = async () => (await createScratch()).environment.FROND_HOME;
const failure = (code: number, text: string) => ({ code, stdout: "", stderr: expect.stringContaining(text) });

test("`jfyi token` prints a token with the scope and the user asked for", async () => {
  const home = await newHome();
  const jfyi = await serve(home);
  await jfyi.tool("add_profile_note", { text: "Mine" });
  const notes = async (...args: string[]) => {
    const headers = { authorization: `Bearer ${await token(home, ...args)}` };
    const response = await fetch(`${jfyi.url}/api/profile/notes`, { headers });
    return response.ok ? response.json() : response.status;
  };

  expect(await notes()).toBe(403);
  expect(await notes("--scope", "owner")).toMatchObject([{ text: "Mine" }]);
  expect(await notes("--scope", "owner", "--user", "guest")).toEqual([]);
  expect(await notes("--scope", "owner", "--data-dir", join(home, "elsewhere"))).toBe(401);
  await expect(run(home, "token", "--user", "guest@example.com")).rejects.toMatchObject(failure(2, "plain name"));
  await token(home, "--name", "Laptop");
  expect(await jfyi.get("/tokens")).toContainEqual(expect.objectContaining({ name: "Laptop" }));
});

test("`jfyi` does not panic when nobody reads its stderr", async () => {
  const home = await newHome();
  const child = spawn(program("jfyi"), ["import", join(home, "missing.json")], { env: environment(home) });
  child.stderr.destroy();
  expect(await once(child, "exit")).toEqual([1, null]);
});

test("`jfyi import` moves a profile into a folder that is being served, once", async () => {
  const [from, to] = [await newHome(), await newHome()];
  const [source, target] = [await serve(from), await serve(to)];
  await source.request("POST", "/profile/rules", { text: "Be brief" });
  await source.tool("record_interaction", { agent_name: "a", prompt: "p", response: "r", was_corrected: true });
  const exported = await source.get("/export/all");
  const file = join(from, "export.json");

  await expect(run(to, "import", file)).rejects.toMatchObject(failure(1, `could not read ${file}`));
  await writeFile(file, JSON.stringify(exported).slice(0, -10));
  await expect(run(to, "import", file)).rejects.toMatchObject(
    failure(1, `nothing was imported from ${file}. It is not JSON`),
  );

  await writeFile(file, JSON.stringify(exported));
  expect((await run(to, "import", file)).stdout).toBe(
    "local: added rules 1, notes 0, interactions 1, friction events 1, summaries 0; 0 already there\n",
  );
  expect((await run(to, "import", file)).stdout).toContain("3 already there");
  expect(await target.get("/export/all")).toEqual(exported);
});

test("`jfyi serve` points to `jfyi import` for the original's database, and leaves it alone", async () => {
  const home = await newHome();
  const original = join(home, "jfyi/jfyi.db");
  await mkdir(join(home, "jfyi"));
  await writeFile(original, "the original's");
  expect((await serve(home)).log()).toContain(`jfyi import ${original}\n`);
  expect(await readFile(original, "utf8")).toBe("the original's");
});

test("`jfyi serve` gives the built dashboard, and says how to get in", async () => {
  const jfyi = await serve(await newHome(), "--transport", "sse");
  expect(jfyi.log()).toContain(`open ${jfyi.url}/ and paste the token from: jfyi token --scope owner\n`);
  const script = (await (await fetch(jfyi.url)).text()).match(/<script[^>]* src="([^"]+)"/)?.[1];
  expect((await fetch(`${jfyi.url}${script}`)).headers.get("content-type")).toContain("text/javascript");
});

test.runIf(process.platform === "linux")("only `frond-window` loads GTK", async () => {
  const libraries = async (name: string) => (await promisify(execFile)("ldd", [program(name)])).stdout;
  expect(await libraries("frond-window")).toMatch(/libgtk/);
  expect(await libraries("frond")).not.toMatch(/libgtk|libgdk|webkit/);
  expect(await libraries("jfyi")).not.toMatch(/libgtk|libgdk|webkit/);
});

test("`jfyi serve` and `frond run` share one profile while both are running", async () => {
  const scratch = await createScratch();
  const home = scratch.environment.FROND_HOME;
  const [script, ruleIsThere] = [join(home, "script.json"), join(home, "rule-is-there")];
  const steps = [
    { mcp: { server: "jfyi", tool: "add_profile_note", arguments: { text: "Likes tabs" } } },
    { waitFor: ruleIsThere },
    { mcp: { server: "jfyi", tool: "get_developer_profile" }, as: "profile" },
    { say: "{{profile}}" },
  ];
  await writeFile(script, JSON.stringify({ turns: [{ steps }] }));
  const agent = { command: program("frond"), args: ["scripted-agent", script] };
  await writeFile(join(home, "settings.json"), JSON.stringify({ agent_servers: { Script: agent } }));
  const jfyi = await serve(home);

  const promoteTheNote = async () => {
    try {
      await expect.poll(() => jfyi.get("/profile/notes")).toMatchObject([{ text: "Likes tabs" }]);
      await jfyi.request("POST", "/profile/rules", { text: "Indent with tabs" });
    } finally {
      await writeFile(ruleIsThere, "");
    }
  };
  const [{ items }] = await Promise.all([runTurn(scratch, ["--agent", "Script", "--allow"], "Go."), promoteTheNote()]);
  expect(ofKind(items, "agent").at(-1)?.text).toContain("- Indent with tabs");
});
