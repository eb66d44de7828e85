import { createEffect, createSignal, on, Show } from "solid-js";
import { ask } from "../../bridge/engine";
import type { Device, SignInLink, WebAccess, WebOptions } from "../../bridge/model";
import { isBrowser, isHosted } from "../../bridge/place";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { Copyable } from "../../kit/Copyable";
import { Rows } from "../../kit/Rows";
import { TextField } from "../../kit/TextField";
import { Toggle } from "../../kit/Toggle";
import { formatDate } from "../../kit/time";
import { createWork } from "../../kit/work";
import { createQuery } from "../../state/query";
import { PageSection } from "../../widgets/page/PageSection";
import { Notifications } from "./Notifications";
import "./remote.css";

export function WebSettings() {
  const access = createQuery({ topics: ["web"], params: () => ({ type: "webAccess" as const }), load: ask });
  const work = createWork();
  const [link, setLink] = createSignal<SignInLink>();
  const makeLink = () => ask({ type: "signInLink" }).then(setLink);
  // A new device has most likely used the link.
  createEffect(
    on(
      () => access.value()?.devices.length,
      (now = 0, before = now) => now > before && setLink(undefined),
    ),
  );

  const apply = (options: WebOptions | null) =>
    work.run(async () => {
      setLink(undefined);
      await ask({ type: "setWebAccess", options });
      if (options) await makeLink();
    });

  return (
    <>
      <Show when={isBrowser()}>
        <Notifications />
      </Show>
      <PageSection title="Web access" hint="Use Frond from a browser or a phone. Whoever signs in can run code as you.">
        <Show when={access.value()}>
          {(now) => (
            <>
              <Show
                when={isHosted()}
                fallback={
                  <p>
                    {now().address
                      ? `Frond is served at ${now().address}.`
                      : "It is off. Run frond serve on Frond's machine to switch it on."}
                  </p>
                }
              >
                <Show when={JSON.stringify(now().options)} keyed>
                  {(_options) => <Switches access={now()} onApply={apply} />}
                </Show>
              </Show>
              <Show when={now().devices.length > 0}>
                <Rows each={now().devices}>{(device) => <DeviceRow device={device} />}</Rows>
              </Show>
              <Show when={now().address}>
                <Show when={link()}>{(shown) => <LinkView link={shown()} />}</Show>
                <div>
                  <Button onClick={() => work.run(makeLink)}>
                    {link() ? "Make a new link" : "Sign in another device"}
                  </Button>
                </div>
              </Show>
            </>
          )}
        </Show>
        <Alert message={work.failure() ?? access.failure()} />
      </PageSection>
    </>
  );
}

function Switches(props: { access: WebAccess; onApply: (options: WebOptions | null) => void }) {
  const [port, setPort] = createSignal(`${props.access.options.port}`);
  const [publicUrl, setPublicUrl] = createSignal(props.access.options.publicUrl ?? "");
  const options = () => ({ ...props.access.options, port: Number(port()), publicUrl: publicUrl().trim() || null });
  const isOn = () => props.access.address !== null;
  let form!: HTMLFormElement;

  function submit(event: Event) {
    event.preventDefault();
    props.onApply(options());
  }

  return (
    <>
      <div class="switch-line">
        <Toggle id="web" aria-checked={isOn()} onClick={() => (isOn() ? props.onApply(null) : form.requestSubmit())} />
        <label for="web">Serve Frond while this window is open{isOn() && `, at ${props.access.address}`}</label>
      </div>
      <form ref={form} class="actions web-options" aria-label="Address" onSubmit={submit}>
        <label for="web-port">Port</label>
        <TextField
          id="web-port"
          required
          pattern="[0-5]?\d{1,4}|6[0-4]\d{3}|65[0-4]\d\d|655[0-2]\d|6553[0-5]"
          title="A number up to 65535"
          value={port()}
          onValue={setPort}
        />
        <label for="web-url">Proxy</label>
        <TextField
          id="web-url"
          placeholder="Optional, such as https://laptop.example.ts.net"
          spellcheck={false}
          value={publicUrl()}
          onValue={setPublicUrl}
        />
        <Show when={isOn()}>
          <Button type="submit">Apply</Button>
        </Show>
      </form>
      <p class="hint">
        Frond listens on this computer alone. For a phone, put a proxy with HTTPS in front, as{" "}
        <code>tailscale serve --bg {port()}</code> does, and give its address here.
      </p>
    </>
  );
}

function DeviceRow(props: { device: Device }) {
  const work = createWork();
  return (
    <article class="setting" aria-label={props.device.name}>
      <div class="setting-text">
        <h3>{props.device.name}</h3>
        <p>{props.device.connected ? "Connected now" : `Last seen ${formatDate(props.device.seenAt)}`}</p>
        <Alert message={work.failure()} />
      </div>
      <Button onClick={() => work.run(() => ask({ type: "revokeDevice", device: props.device.id }))}>Revoke</Button>
    </article>
  );
}

/** A scanner needs this many light squares around the code. */
const MARGIN = 4;

function LinkView(props: { link: SignInLink }) {
  const isLocal = () => new URL(props.link.url).protocol === "http:";
  const size = () => props.link.code.length + 2 * MARGIN;
  const squares = () =>
    props.link.code
      .flatMap((row, y) => [...row].map((square, x) => (square === "#" ? `M${x} ${y}h1v1h-1z` : "")))
      .join("");
  return (
    <div class="sign-in-link">
      <svg role="img" aria-label="QR code of the link" viewBox={`${-MARGIN} ${-MARGIN} ${size()} ${size()}`}>
        <path d={squares()} />
      </svg>
      <div class="stack">
        <p>
          {isLocal()
            ? "This link opens only on this computer, or through a tunnel to it."
            : "Scan the code or open the link."}{" "}
          It works once, within {props.link.minutes} minutes.
        </p>
        <Copyable label="Sign-in link" text={props.link.url} />
      </div>
    </div>
  );
}
