import X from "lucide-solid/icons/x";
import { createSignal, For } from "solid-js";
import { ask } from "../../bridge/engine";
import type { ProjectId, Removal } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button, IconButton } from "../../kit/Button";
import { createWork } from "../../kit/work";

type Offer = { project: ProjectId; verb: string; removal: Removal };

/** Newest first. They live outside the component, so that they survive navigation. */
const [offers, setOffers] = createSignal<Offer[]>([]);

export function offerUndo(project: ProjectId, verb: "Deleted" | "Discarded", removal: Removal) {
  setOffers((earlier) => [{ project, verb, removal }, ...earlier]);
}

/** What the user has deleted or discarded, and can still bring back. */
export function Removals(props: { project: ProjectId }) {
  return (
    <div class="removals" role="status">
      <For each={offers().filter((offer) => offer.project === props.project)}>{(offer) => <Undo offer={offer} />}</For>
    </div>
  );
}

function Undo(props: { offer: Offer }) {
  const { offer } = props;
  const work = createWork();
  const drop = () => setOffers((all) => all.filter((other) => other !== offer));
  const undo = () => ask({ type: "undoRemoval", project: offer.project, removal: offer.removal }).then(drop);
  return (
    <>
      <div class="removal">
        <span class="clipped">
          {offer.verb} <strong>{offer.removal.removed.name}</strong>
        </span>
        <Button look="quiet" onClick={() => work.run(undo)}>
          Undo
        </Button>
        <IconButton label="Dismiss" onClick={drop}>
          <X />
        </IconButton>
      </div>
      <Alert message={work.failure()} />
    </>
  );
}
