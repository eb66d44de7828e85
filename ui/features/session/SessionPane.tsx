import { type Reading, useOpenSession } from "../../state/open-session";
import { ChangesPane } from "../changes/ChangesPane";
import { FilePane } from "../preview/FilePane";
import { OutputPane } from "../preview/OutputPane";
import { AgentPlanPane } from "./AgentPlanPane";
import { ToldPane } from "./BriefingPane";
import { DiagnosticsPane } from "./DiagnosticsPane";

/** It is made anew for each reading. */
export function ReadingPane({ reading, onClose }: { reading: Reading; onClose: () => void }) {
  switch (reading.kind) {
    case "told":
      return <ToldPane onClose={onClose} />;
    case "diagnostics":
      return <DiagnosticsPane onClose={onClose} />;
    case "plan":
      return <AgentPlanPane items={useOpenSession().items} id={reading.item} onClose={onClose} />;
    case "output":
      return <OutputPane item={reading.item} title={reading.title} onClose={onClose} />;
    case "changes":
      return <ChangesPane reading={reading} onClose={onClose} />;
    case "file":
      return <FilePane location={reading} onClose={onClose} />;
  }
}
