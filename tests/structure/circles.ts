/** One file importing from another. Both are paths from the root of a crate or of `ui/`. */
export type Import = { from: string; to: string };

/**
 * Describes each circle among the entries of one folder. A subfolder counts as one entry, so two folders that import from
 * each other are a circle even when no two of their files are.
 */
export function circles(imports: Import[]): string[] {
  const graph = new Map<string, Map<string, Import>>();
  for (const found of imports.filter(({ from, to }) => from !== to)) {
    const [from, to] = [found.from.split("/"), found.to.split("/")];
    const depth = from.findIndex((name, index) => name !== to[index]) + 1;
    const [source, target] = [from.slice(0, depth).join("/"), to.slice(0, depth).join("/")];
    graph.set(source, (graph.get(source) ?? new Map()).set(target, found));
  }
  const described = new Set<string>();
  for (const entry of graph.keys()) {
    const circle = shortestCircle(graph, entry);
    if (circle)
      described.add(
        circle
          .map(({ from, to }) => `${from} → ${to}`)
          .sort()
          .join(", "),
      );
  }
  return [...described];
}

function shortestCircle(graph: Map<string, Map<string, Import>>, start: string): Import[] | undefined {
  const routes = new Map<string, Import[]>([[start, []]]);
  for (const [entry, route] of routes) {
    for (const [next, found] of graph.get(entry) ?? []) {
      if (next === start) return [...route, found];
      if (!routes.has(next)) routes.set(next, [...route, found]);
    }
  }
}
