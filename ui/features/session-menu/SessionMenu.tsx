import Ellipsis from "lucide-solid/icons/ellipsis";
import type { Session } from "../../bridge/model";
import { Menu } from "../../kit/Menu";
import { sessionCommands } from "./commands";

export function SessionMenu(props: { session: Session; tabIndex?: number }) {
  return (
    <Menu label="Session menu" commands={sessionCommands(props.session)} tabIndex={props.tabIndex}>
      <Ellipsis />
    </Menu>
  );
}
