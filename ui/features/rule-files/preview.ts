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

/** What `load` gives for the current `question`. There is no value while it loads, so none is ever out of date. */
export function createPreview<Question, Value>(question: () => Question, load: (asked: Question) => Promise<Value>) {
  const [answer, { refetch }] = createResource(question, load);
  return {
    value: () => (answer.state === "ready" ? answer() : undefined),
    failure: () => (answer.state === "errored" ? messageOf(answer.error.cause ?? answer.error) : undefined),
    reload: refetch,
  };
}
