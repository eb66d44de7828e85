import { join, resolve } from "node:path";

/** The path of a release build. */
export const program = (name: string): string => join(resolve(import.meta.dirname, "../target/release"), name);

/** The Node that a user has, to compare starts with. */
export const SYSTEM_NODE = process.env.SYSTEM_NODE ?? "/usr/bin/node";
