import { lazyComponent } from "../../kit/lazy";
import type { PaneTarget } from "../../state/open-session";
import { ChangesPane } from "../changes/ChangesPane";
import { CommitPane } from "../git/CommitPane";
import { FilePane } from "../preview/FilePane";
import { OutputPane } from "../preview/OutputPane";
import { AgentPlanPane } from "./AgentPlanPane";
import { BriefingPane } from "./BriefingPane";
import { DiagnosticsPane } from "./DiagnosticsPane";

const TerminalPane = lazyComponent("TerminalPane", () => import("../terminal/TerminalPane"));

/** The pane beside the chat. It is recreated for each target. */
export function SessionPane({ target, onClose }: { target: PaneTarget; onClose: () => void }) {
  switch (target.kind) {
    case "told":
      return <BriefingPane onClose={onClose} />;
    case "diagnostics":
      return <DiagnosticsPane onClose={onClose} />;
    case "commit":
      return <CommitPane onClose={onClose} />;
    case "terminal":
      return <TerminalPane onClose={onClose} />;
    case "plan":
      return <AgentPlanPane id={target.item} onClose={onClose} />;
    case "output":
      return <OutputPane item={target.item} title={target.title} onClose={onClose} />;
    case "changes":
      return <ChangesPane target={target} onClose={onClose} />;
    case "file":
      return <FilePane location={target} onClose={onClose} />;
  }
}
