import { join, resolve } from "node:path";

/** The path of a release build. */
export const program = (name: string): string => join(resolve(import.meta.dirname, "../target/release"), name);
