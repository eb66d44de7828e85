import { createSignal, Show } from "solid-js";
import type { NewToken } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { createJfyiQuery } from "../../state/jfyi/query";
import { call } from "../../state/jfyi/rest";
import { Capabilities } from "./Capabilities";
import { Snippets } from "./Snippets";
import { Tokens } from "./Tokens";
import "./connect.css";

/** Set-up snippets and tokens for agents that run outside Frond. */
export function ConnectTab() {
  const snippets = createJfyiQuery(() => call("GET /connect"));
  const tokens = createJfyiQuery(() => call("GET /tokens"));
  const settings = createJfyiQuery(() => call("GET /settings"), {
    volatile: ({ embeddings }) => embeddings.state === "idle" || embeddings.state === "downloading",
  });
  const [made, setMade] = createSignal<NewToken>();

  /** The token made here, for as long as it has not been revoked. */
  const fresh = () => (tokens.value()?.some((token) => token.id === made()?.id) ? made() : undefined);
  /** An owner's token would let an agent write rules, so it is never put into a snippet. */
  const forAgents = () => (fresh()?.scope === "agent" ? fresh()?.token : undefined);

  return (
    <>
      <Alert message={snippets.failure() ?? tokens.failure() ?? settings.failure()} />
      <Show when={snippets.value()}>{(all) => <Snippets snippets={all()} token={forAgents()} />}</Show>
      <Show when={tokens.value()}>{(all) => <Tokens tokens={all()} fresh={fresh()} onMade={setMade} />}</Show>
      <Show when={settings.value()}>{(now) => <Capabilities settings={now()} />}</Show>
    </>
  );
}
