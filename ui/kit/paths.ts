export const fileName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** Names the first few of `count` files, in one line. */
export function fileNames(paths: string[], count: number): string {
  const names = paths.map(fileName).join(", ");
  return count > paths.length ? `${names} and ${(count - paths.length).toLocaleString("en")} more` : names;
}
