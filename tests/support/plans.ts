import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type App, tag } from "./app";
import { launch } from "./browser";

export const SLUG = "2027-02-03-prime";
export const PLAN = `.frond/plans/${SLUG}.md`;

export const planOnDisk = (app: App) => readFile(join(app.project, PLAN), "utf8");

export const writePlan = (app: App, body: string) =>
  app.saveOutside(PLAN, `---\nslug: ${SLUG}\ngoal: Prime it.\nstatus: draft\n---\n\n${body}\n`);

/** A session, "Make a plan.", with a pending card for a plan whose file is not written yet. */
export async function proposePlan(script?: object): Promise<App> {
  const card = tag("plan.create", { slug: SLUG, goal: "Prime it." });
  const app = await launch({
    script,
    turns: [
      { when: "I approved the plan", steps: [{ say: "Implementing." }] },
      { when: "I request changes", steps: [{ say: `${card}Revised.` }] },
      { steps: [{ say: `${card}Over to you.` }] },
    ],
  });
  await app.say("Make a plan.");
  await app.replied("Over to you.");
  return app;
}

/** The same, with the plan written and open in the editor. */
export async function reviewPlan(body = "Fill it.", script?: object): Promise<App> {
  const app = await proposePlan(script);
  await writePlan(app, body);
  await app.click("Review plan");
  await app.editor.shows(body.split("\n")[0] ?? "");
  return app;
}
