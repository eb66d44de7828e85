import { createSignal, Show } from "solid-js";
import { Button } from "../../kit/Button";
import { PageSection } from "../../widgets/page/PageSection";

const STATES = {
  granted: "They are on.",
  denied: "They are blocked in this browser's settings for the site.",
  unknown: "This browser shows none. On an iPhone, add Frond to the home screen first.",
};

/** A browser asks for leave only after a click. */
export function Notifications() {
  const [permission, setPermission] = createSignal<NotificationPermission | "unknown">(
    globalThis.Notification?.permission ?? "unknown",
  );
  const text = () => {
    const now = permission();
    return now !== "default" && STATES[now];
  };
  return (
    <PageSection
      title="Notifications"
      hint="While Frond is open in this browser, it can tell you when a session asks or finishes."
    >
      <div>
        <Show when={!text()} fallback={<p role="status">{text()}</p>}>
          <Button onClick={() => Notification.requestPermission().then(setPermission)}>Allow notifications</Button>
        </Show>
      </div>
    </PageSection>
  );
}
