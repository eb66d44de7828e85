import { createSignal } from "solid-js";
import { Alert } from "../kit/Alert";
import { Button } from "../kit/Button";
import { TextField } from "../kit/TextField";
import { signIn, signInError } from "./access";

export function SignIn() {
  const [text, setText] = createSignal("");

  function submit(event: Event) {
    event.preventDefault();
    if (text().trim()) signIn(text().trim());
  }

  return (
    <main class="token-page">
      <form aria-label="Sign in" onSubmit={submit}>
        <h1>JFYI</h1>
        <p>The dashboard needs an owner token. Make one on the machine that runs the server:</p>
        <pre>jfyi token --scope owner</pre>
        <p class="hint">
          If the server was started with <code>--data-dir</code>, give the same one. The token is kept until this tab
          closes.
        </p>
        <TextField
          aria-label="Owner token"
          placeholder="Paste the token"
          autocomplete="off"
          spellcheck={false}
          focused
          value={text()}
          onValue={setText}
        />
        <Alert message={signInError()} />
        <div class="actions">
          <Button type="submit" look="primary" aria-disabled={!text().trim()}>
            Sign in
          </Button>
        </div>
      </form>
    </main>
  );
}
