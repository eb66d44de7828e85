// Finds text in the page, whatever its letter case, white space and markup.

const patternOf = (text: string) =>
  new RegExp(
    text
      .trim()
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replace(/\s+/g, "\\s+"),
    "giu",
  );

export const containsText = (whole: string, text: string) => patternOf(text).test(whole);

export function rangesOf(element: Element, text: string): Range[] {
  if (!text.trim()) return [];
  const nodes: { node: Node; start: number }[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  let whole = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Text) nodes.push({ node, start: whole.length });
    whole += node.nodeName === "BR" ? "\n" : (node.nodeValue ?? "");
  }
  return [...whole.matchAll(patternOf(text))].map(({ index, 0: match }) => {
    const range = new Range();
    const first = nodes.findLast(({ start }) => start <= index);
    const last = nodes.findLast(({ start }) => start < index + match.length);
    if (first) range.setStart(first.node, index - first.start);
    if (last) range.setEnd(last.node, index + match.length - last.start);
    return range;
  });
}
