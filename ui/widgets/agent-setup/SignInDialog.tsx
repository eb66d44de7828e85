import TriangleExclamationPoint from "lucide-solid/icons/triangle-exclamation-point";
import { createSignal, For, lazy, Match, onCleanup, Show, Switch } from "solid-js";
import { ask } from "../../bridge/engine";
import type { SignInChoice } from "../../bridge/model";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { messageOf } from "../../kit/failure";
import { TextField } from "../../kit/TextField";
import "./agent-setup.css";

const LoginTerminal = lazy(() => import("./LoginTerminal"));

const takesKey = (method?: SignInChoice) => method?.kind === "held_key" || method?.kind === "stored_key";

/** Open for as long as it is mounted. Calls `onDone` once the user has signed in, or `onClose` if they cancel. */
export function SignInDialog(props: { agent: string; onDone: () => void; onClose: () => void }) {
  const agent = props.agent;
  const [methods, setMethods] = createSignal<SignInChoice[]>();
  const [method, setMethod] = createSignal<SignInChoice>();
  const [key, setKey] = createSignal("");
  const [busy, setBusy] = createSignal(false);
  const [failure, setFailure] = createSignal<string>();

  // The request whose reply is still wanted. Replies to abandoned ones are ignored.
  let current: object | undefined;
  async function request<Value>(answer: Promise<Value>, then: (value: Value) => void) {
    current = answer;
    setBusy(true);
    setFailure(undefined);
    try {
      const value = await answer;
      if (current === answer) then(value);
    } catch (cause) {
      if (current === answer) setFailure(messageOf(cause));
    }
    if (current === answer) setBusy(false);
  }

  function abandon() {
    current = undefined;
    return ask({ type: "cancelSignIn", agent });
  }
  onCleanup(abandon);
  void request(ask({ type: "signInMethods", agent }), setMethods);

  function signIn() {
    const chosen = method();
    if (!chosen || busy()) return;
    const asked = ask({ type: "signIn", agent, method: chosen.id, key: takesKey(chosen) ? key() : null });
    void request(asked, () => props.onDone());
  }

  const waitsForUser = () => takesKey(method()) || Boolean(method()?.warning);

  function choose(chosen: SignInChoice) {
    setMethod(chosen);
    if (!waitsForUser()) signIn();
  }

  async function back() {
    await abandon();
    setMethod(undefined);
    setKey("");
    setBusy(false);
    setFailure(undefined);
  }

  function text() {
    switch (method()?.kind) {
      case "terminal":
        return `This is ${agent}'s own login. Frond keeps nothing of what you type.`;
      case "stored_key":
        return `${agent} saves the key with its own login. Frond keeps no copy.`;
      case "held_key":
        return `Frond holds the key in memory and gives it to ${agent} at each start. It is gone when you quit Frond; to keep it, export it in your shell's profile.`;
      case "agent":
        if (busy()) return `Waiting for ${agent}. If it opens your browser, finish there.`;
        return failure() ? "You are not signed in." : `${agent} will use ${method()?.name} from now on.`;
    }
    if (methods()?.length === 0) return `${agent} offers no way to sign in from here. Use its own program.`;
    return methods() ? "Choose how to sign in." : `Asking ${agent} how you can sign in…`;
  }

  const detail = (
    <div class="sign-in-methods">
      <Switch>
        <Match when={!method()}>
          <For each={methods()}>
            {(choice, index) => (
              <button
                ref={(button) => index() === 0 && queueMicrotask(() => button.focus())}
                type="button"
                class="sign-in-method hoverable"
                onClick={() => choose(choice)}
              >
                <strong>{choice.name}</strong>
                <span class="hint">{choice.description}</span>
              </button>
            )}
          </For>
        </Match>
        <Match when={takesKey(method())}>
          <TextField
            type="password"
            aria-label="API key"
            placeholder="API key"
            autocomplete="off"
            focused
            value={key()}
            onValue={setKey}
            onKeyDown={(event) => event.key === "Enter" && signIn()}
          />
        </Match>
        <Match when={method()?.kind === "terminal"}>
          <LoginTerminal agent={agent} />
        </Match>
      </Switch>
      <Show when={method()?.warning}>
        <p class="sign-in-warning" role="note">
          <TriangleExclamationPoint />
          {method()?.warning}
        </p>
      </Show>
      <Alert message={failure()} />
    </div>
  );

  return (
    <Dialog title={`Sign in to ${agent}`} text={text()} detail={detail} onDismiss={() => props.onClose()}>
      <Show when={method()}>
        <Button look="quiet" onClick={back}>
          Back
        </Button>
      </Show>
      <Button onClick={() => props.onClose()}>Cancel</Button>
      <Show when={waitsForUser() || (method() && failure())}>
        <Button look="primary" aria-disabled={busy()} onClick={signIn}>
          {waitsForUser() ? (busy() ? "Signing in…" : "Sign in") : "Try again"}
        </Button>
      </Show>
    </Dialog>
  );
}
