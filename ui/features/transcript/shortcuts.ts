import { isModalOpen } from "../../kit/focus";
import { isShortcut } from "../../kit/keys";
import { onDocument } from "../../kit/listen";
import { dispatch } from "../../state/errors";
import { bodyOf, type Items } from "../../state/items";
import { awaitsPermission, denialDigit, rankedOptions } from "../../state/permission";
import { denialDraftOf } from "../corrections/drafts";
import type { Viewport } from "./viewport";

/** The permission request that the shortcuts answer. */
export const firstRequest = (items: Items) =>
  items.inOrder().find((item) => {
    const call = bodyOf(item, "tool")?.call;
    return call && awaitsPermission(call);
  });

/** Ctrl or Cmd with a digit picks an option, wherever the focus is. A request out of sight is only brought into view. */
export function usePermissionShortcuts(items: Items, viewport: Viewport) {
  onDocument("keydown", (event) => {
    // Some layouts have other characters on the unshifted digit keys.
    const digit = /^(?:Digit)?([1-9])$/.exec(event.code.startsWith("Digit") ? event.code : event.key)?.[1];
    if (!digit || event.repeat || !isShortcut(event, event.key.toLowerCase())) return;
    const request = firstRequest(items);
    const call = request && bodyOf(request, "tool")?.call;
    if (!call || isModalOpen()) return;
    const option = rankedOptions(call)[Number(digit) - 1];
    if (!option && Number(digit) !== denialDigit(call)) return;
    event.preventDefault();
    if (!viewport.isOnScreen(request)) viewport.reveal(request);
    else if (option) void dispatch({ type: "answerPermission", item: request.id, option: option.id });
    else denialDraftOf(request.id).open({ text: "" });
  });
}
