export function SettingsPage() {
  return <main class="page" aria-label="Settings" />;
}
