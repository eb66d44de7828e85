import { status } from "../../bridge/engine";
import { attached } from "../../bridge/place";

/** What the user calls the engine's machine. */
export function machineName(): string {
  const now = status();
  return attached()?.remote ?? ((now.state === "connected" && now.machine) || "the machine where Frond runs");
}
