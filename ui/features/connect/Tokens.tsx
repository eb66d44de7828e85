import { createSignal, Show } from "solid-js";
import type { IssuedToken, NewToken, Scope } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Confirm } from "../../kit/Confirm";
import { Copyable } from "../../kit/Copyable";
import { Rows } from "../../kit/Rows";
import { TextField } from "../../kit/TextField";
import { formatDate, formatDateTime } from "../../kit/time";
import { createWork } from "../../kit/work";
import { change } from "../../state/jfyi/rest";
import { PageSection } from "../../widgets/page/PageSection";

export function Tokens(props: {
  tokens: IssuedToken[];
  fresh: NewToken | undefined;
  onMade: (token: NewToken) => void;
}) {
  const work = createWork();
  const [name, setName] = createSignal("");
  const [scope, setScope] = createSignal<Scope>("agent");

  function make(event: Event) {
    event.preventDefault();
    void work.run(async () => {
      props.onMade(await change("POST /tokens", { body: { scope: scope(), name: name().trim() || null } }));
      setName("");
    });
  }

  return (
    <PageSection
      title="Tokens"
      hint="An agent token uses every tool, and changes no rule. An owner token can do everything, and opens the dashboard."
    >
      <form class="actions token-form" aria-label="New token" onSubmit={make}>
        <TextField aria-label="Token name" placeholder="What it is for (optional)" value={name()} onValue={setName} />
        <select aria-label="Scope" onChange={(event) => setScope(event.currentTarget.value as Scope)}>
          <option value="agent">Agent</option>
          <option value="owner">Owner</option>
        </select>
        <Button type="submit" look="primary" aria-disabled={work.busy()}>
          Make token
        </Button>
      </form>
      <Alert message={work.failure()} />
      <Show when={props.fresh}>
        {(fresh) => (
          <div class="to-copy stack">
            <p class="hint" role="status">
              <strong>Copy the token now.</strong> It is not stored, and cannot be shown again.
            </p>
            <Copyable label="Your new token" text={fresh().token} />
          </div>
        )}
      </Show>
      <Rows each={props.tokens}>{(token) => <TokenRow token={token} />}</Rows>
    </PageSection>
  );
}

function TokenRow(props: { token: IssuedToken }) {
  const name = () => props.token.name ?? `Token …${props.token.ending}`;
  const loss = () =>
    props.token.in_use
      ? `You are signed in with “${name()}”, and will be signed out at once.`
      : `Whatever uses “${name()}” loses access at once.`;
  const expiry = () => (Date.parse(props.token.expires_at) < Date.now() ? "expired" : "expires");
  return (
    <article class="line" aria-label={name()}>
      <div class="line-body">
        <p class="line-text">{name()}</p>
        <p class="line-facts">
          <span class="chip plain">{props.token.scope}</span>
          <Show when={props.token.in_use}>
            <span class="chip">In use here</span>
          </Show>
          <Show when={props.token.name}>
            <span>
              Ends in <code>{props.token.ending}</code>
            </span>
          </Show>
          Made {formatDateTime(props.token.created_at)} · {expiry()} {formatDate(props.token.expires_at)}
        </p>
      </div>
      <Confirm
        title="Revoke this token?"
        text={`${loss()} This cannot be undone.`}
        verb="Revoke"
        onConfirm={() => change("DELETE /tokens/{id}", { path: props.token })}
      >
        Revoke
      </Confirm>
    </article>
  );
}
