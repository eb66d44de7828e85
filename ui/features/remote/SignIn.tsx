import { createSignal } from "solid-js";
import { signIn } from "../../bridge/websocket";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { TextField } from "../../kit/TextField";
import { createWork } from "../../kit/work";
import "./remote.css";

/** An app on a phone's home screen has no address bar, so a link can be pasted here. */
export function SignIn(props: { why: string }) {
  const [link, setLink] = createSignal("");
  const work = createWork();

  function submit(event: Event) {
    event.preventDefault();
    void work.run(() => signIn(link()).then(() => location.reload()));
  }

  return (
    <main class="sign-in stack">
      <img src="/icon.svg" alt="" />
      <h1>Sign in to Frond</h1>
      <p>
        Run <code>frond serve</code> on the machine where Frond runs, or open Settings in its window. Either gives you a
        link that works once.
      </p>
      <form class="actions" onSubmit={submit}>
        <TextField
          aria-label="Sign-in link"
          placeholder="Paste the link"
          autocapitalize="off"
          spellcheck={false}
          value={link()}
          onValue={setLink}
        />
        <Button type="submit" look="primary" aria-disabled={work.busy()}>
          Sign in
        </Button>
      </form>
      <Alert message={work.failure() ?? props.why} />
    </main>
  );
}
