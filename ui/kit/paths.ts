export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** Names the first few of `count` files, in one line. */
export function namesOf(paths: string[], count: number): string {
  const names = paths.map(nameOf).join(", ");
  return count > paths.length ? `${names} and ${(count - paths.length).toLocaleString("en")} more` : names;
}
