import Play from "lucide-solid/icons/play";
import { ask } from "../bridge/engine";
import { Alert } from "../kit/Alert";
import { Button } from "../kit/Button";
import { createWork } from "../kit/work";
import { navigate } from "../state/navigation";
import "./tour.css";

export function Tour() {
  const work = createWork();
  const start = () => work.run(async () => navigate({ page: "session", id: await ask({ type: "startTour" }) }));
  return (
    <section class="tour" aria-label="Scripted tour">
      <div>
        <h2>New to Frond?</h2>
        <p class="hint">A scripted agent shows you around a sample project. It uses no model and needs no account.</p>
        <Alert message={work.failure()} />
      </div>
      <Button aria-disabled={work.busy()} onClick={start}>
        <Play />
        Take the scripted tour
      </Button>
    </section>
  );
}
