import { isModalOpen } from "../../kit/focus";
import { isShortcut } from "../../kit/keys";
import { onDocument } from "../../kit/listen";
import { dispatch } from "../../state/errors";
import { bodyOf, type Item, type Items } from "../../state/items";
import { canDeny, DIGITS, optionsOf } from "../../state/permission";
import { firstRequest } from "../../state/requests";
import { denialDraftOf } from "../corrections/drafts";
import type { Viewport } from "./viewport";

/** Ctrl or Cmd with a digit picks an option, wherever the focus is. A request out of sight is only brought into view. */
export function usePermissionShortcuts(items: Items, viewport: Viewport) {
  onDocument("keydown", (event) => {
    // Some layouts have other characters on the unshifted digit keys.
    const digit = /^(?:Digit)?([1-9])$/.exec(event.code.startsWith("Digit") ? event.code : event.key)?.[1];
    if (!digit || event.repeat || !isShortcut(event, event.key.toLowerCase())) return;
    const request = firstRequest(items);
    const answer = request && !isModalOpen() && answerFor(request, Number(digit));
    if (!answer) return;
    event.preventDefault();
    if (viewport.isOnScreen(request)) answer();
    else viewport.reveal(request);
  });
}

function answerFor(request: Item, digit: number): (() => void) | undefined {
  const call = bodyOf(request, "tool")?.call;
  if (!call) {
    // A question's form checks its fields and shows what is wrong, so its own button is pressed.
    const press = () => document.querySelector<HTMLElement>(`.question [data-digit="${digit}"]`)?.click();
    return digit === DIGITS.allow_once || digit === DIGITS.reject_once ? press : undefined;
  }
  if (digit === DIGITS.explain && canDeny(call)) return () => denialDraftOf(request.id).open({ text: "" });
  const option = optionsOf(call).find((it) => it.digit === digit);
  return option && (() => void dispatch({ type: "answerPermission", item: request.id, option: option.id }));
}
