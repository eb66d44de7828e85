export function InstallButton(_props: { agent: string; onDone: () => void }) {
  return null;
}
