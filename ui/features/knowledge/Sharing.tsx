import { ask } from "../../bridge/engine";
import type { ProjectId } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Toggle } from "../../kit/Toggle";
import { createWork } from "../../kit/work";

export function Sharing(props: { project: ProjectId; shared: boolean | undefined; onChange: () => Promise<void> }) {
  const work = createWork();
  const toggle = () => ask({ type: "shareFolder", project: props.project, shared: !props.shared }).then(props.onChange);
  return (
    <div class="sharing">
      <Toggle
        id="sharing"
        aria-checked={props.shared ?? false}
        aria-describedby="sharing-effect"
        onClick={() => work.run(toggle)}
      />
      <label for="sharing">Share with the team</label>
      <p id="sharing-effect" class="hint">
        {props.shared
          ? "Git sees .frond, with its entries and plans. Commit it to share them."
          : "Git ignores new files in .frond. Switch on to share them."}
      </p>
      <Alert message={work.failure()} />
    </div>
  );
}
