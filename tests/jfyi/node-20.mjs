// Lets the conformance suite load on Node 20. It imports `fs.globSync`, which its server scenarios never call.

import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

const FS = 'data:text/javascript,export * from "node:fs"; export const globSync = undefined;';

export const resolve = (specifier, context, next) =>
  next(specifier === "fs" && context.parentURL?.includes("/conformance/dist/") ? FS : specifier, context);

if (isMainThread && Number.parseInt(process.versions.node, 10) < 22) register(import.meta.url);
