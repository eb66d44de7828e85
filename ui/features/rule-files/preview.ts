import { createResource, type JSX } from "solid-js";
import type { ProjectId, RuleFile } from "../../bridge/model";
import { messageOf } from "../../kit/failure";

/** The children pick the project and the file. `outcome` says what was done, if anything was. */
export type FileDialogProps = {
  project: ProjectId;
  file: RuleFile;
  onClose: (outcome?: string) => void;
  children: JSX.Element;
};

/** What `load` gives for the current `params`. There is no value while it loads, so none is ever out of date. */
export function createPreview<Params, Value>(params: () => Params, load: (asked: Params) => Promise<Value>) {
  const [answer, { refetch }] = createResource(params, load);
  return {
    value: () => (answer.state === "ready" ? answer() : undefined),
    failure: () => (answer.state === "errored" ? messageOf(answer.error.cause ?? answer.error) : undefined),
    reload: refetch,
  };
}
