import { bodyOf, type Items } from "./items";
import { awaitsPermission } from "./permission";

/** The permission request or question that the shortcuts answer. */
export const firstRequest = (items: Items) =>
  items.inOrder().find((item) => {
    const call = bodyOf(item, "tool")?.call;
    return call ? awaitsPermission(call) : bodyOf(item, "question")?.answer === null;
  });
