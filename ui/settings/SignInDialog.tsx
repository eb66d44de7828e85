export function SignInDialog(_props: { agent: string; onDone: () => void; onClose: () => void }) {
  return null;
}
