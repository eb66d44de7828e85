/** A row of the file tree. A folder's path ends in a slash. */
export type Node = { path: string; name: string; depth: number };

export const isFolder = (node: Node) => node.path.endsWith("/");

/** `paths` must be sorted. A folder that holds only one other folder shares its row. */
export function treeOf(paths: string[], isClosed: (folder: string) => boolean, parent = "", depth = 0): Node[] {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const child = path.slice(0, path.indexOf("/", parent.length) + 1 || undefined);
    if (!groups.get(child)?.push(path)) groups.set(child, [path]);
  }
  return [...groups].flatMap(([child, inside]) => {
    const path = child.endsWith("/") ? sharedFolder(inside) : child;
    const node = { path, name: path.slice(parent.length).replace(/\/$/, ""), depth };
    return isFolder(node) && !isClosed(path) ? [node, ...treeOf(inside, isClosed, path, depth + 1)] : [node];
  });
}

/** Of sorted paths, the first and the last differ the most. */
function sharedFolder(paths: string[]): string {
  const [first = "", last = ""] = [paths[0], paths.at(-1)];
  let length = 0;
  while (length < first.length && first[length] === last[length]) length++;
  return first.slice(0, first.lastIndexOf("/", length - 1) + 1);
}
