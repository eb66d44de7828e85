/** Plain text whose `backticked` runs are set as code. The backticks take no room, but are copied with the text. */
export function CodeSpans(props: { text: string }) {
  const code = (run: string) => (
    <code class="code-span">
      <span>`</span>
      {run}
      <span>`</span>
    </code>
  );
  return <>{props.text.split(/`([^`\n]+)`/).map((run, index) => (index % 2 ? code(run) : run))}</>;
}
