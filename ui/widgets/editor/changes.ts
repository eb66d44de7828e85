type Change = { from: number; to: number; insert: string };

/** Where each line starts, for the lines that the text has only once. */
function uniqueLines(text: string): Map<string, number> {
  const starts = new Map<string, number>();
  const repeated = new Set<string>();
  for (const { 0: line, index } of text.matchAll(/^.+$/gm)) {
    if (starts.has(line)) repeated.add(line);
    starts.set(line, index);
  }
  for (const line of repeated) starts.delete(line);
  return starts;
}

/** Edits that turn `old` into `next` without touching their common lines, so the cursor and scroll position stay. */
export function changesBetween(old: string, next: string): Change[] {
  const changes: Change[] = [];
  let [from, nextFrom] = [0, 0];

  function replaceUpTo(to: number, nextTo: number) {
    const [removed, insert] = [old.slice(from, to), next.slice(nextFrom, nextTo)];
    let same = 0;
    while (same < removed.length && removed[same] === insert[same]) same++;
    if (removed !== insert) changes.push({ from: from + same, to, insert: insert.slice(same) });
  }

  const inNext = uniqueLines(next);
  for (const [line, start] of uniqueLines(old)) {
    const nextStart = inNext.get(line);
    if (nextStart === undefined || nextStart < nextFrom) continue;
    replaceUpTo(start, nextStart);
    [from, nextFrom] = [start + line.length, nextStart + line.length];
  }
  replaceUpTo(old.length, next.length);
  return changes;
}
