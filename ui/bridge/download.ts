/** The browser may read the file only after the user has picked a folder. */
const KEPT_MS = 10 * 60_000;

/** Has the browser save a text, and says where. */
export async function download(name: string, text: string): Promise<string> {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  return `${name}, in your downloads`;
}
