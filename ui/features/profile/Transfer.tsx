import { createSignal, Show } from "solid-js";
import { download } from "../../bridge/download";
import type { Archive, Tally } from "../../bridge/jfyi";
import { Alert } from "../../kit/Alert";
import { Button } from "../../kit/Button";
import { pluralize } from "../../kit/format";
import { createWork } from "../../kit/work";
import { useHost } from "../../state/jfyi/host";
import { call, change } from "../../state/jfyi/rest";
import { PageSection } from "../../widgets/page/PageSection";

const FILE_NAME = "jfyi-profile.json";
/** JFYI refuses a larger request, and reading such a file first would freeze the page. */
const MAX_MIB = 256;

const KINDS = {
  rules: ["rule", "rules"],
  notes: ["note", "notes"],
  interactions: ["response", "responses"],
  friction_events: ["correction", "corrections"],
  summaries: ["summary", "summaries"],
} as const;

/** Export and import of the whole profile. */
export function Transfer() {
  const save = useHost()?.saveExport ?? download;
  const work = createWork();
  const [outcome, setOutcome] = createSignal<string>();
  let picker!: HTMLInputElement;

  const run = (job: () => Promise<string | undefined>) =>
    work.run(async () => {
      setOutcome(undefined);
      setOutcome(await job());
    });

  async function exportAll() {
    const all = await call("GET /export/all");
    const path = await save(FILE_NAME, `${JSON.stringify(all)}\n`);
    return path ? `Exported to ${path}.` : undefined;
  }

  function importPicked() {
    const file = picker.files?.[0];
    picker.value = "";
    if (file) void run(async () => describe(await change("POST /import", { body: await readJson(file) })));
  }

  return (
    <PageSection title="Whole profile" hint="For a backup, or to take it to another machine.">
      <div class="rows line">
        <div class="line-body">
          <p class="line-text">Rules, notes, scores, excerpts and summaries, in one file</p>
          <p class="hint">
            Tokens, settings, short-term memory and artifacts are not in it. An import adds what is missing, and changes
            nothing that is here.
          </p>
          <Show when={outcome()}>
            <p class="outcome" role="status">
              {outcome()}
            </p>
          </Show>
          <Alert message={work.failure()} />
        </div>
        <div class="actions buttons">
          <Button aria-disabled={work.busy()} onClick={() => work.busy() || picker.click()}>
            Import profile…
          </Button>
          <Button aria-disabled={work.busy()} onClick={() => run(exportAll)}>
            Export profile
          </Button>
        </div>
        <input ref={picker} type="file" hidden onChange={importPicked} />
      </div>
    </PageSection>
  );
}

/** JFYI checks that the contents are an archive. */
async function readJson(file: File): Promise<Archive> {
  if (file.size > MAX_MIB * 2 ** 20) throw new Error(`${file.name} is over ${MAX_MIB} MiB. Use jfyi import.`);
  // Unlike `file.text()`, this follows a byte order mark. PowerShell saves redirected output as UTF-16.
  const text = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`Cannot read ${file.name}: ${reader.error?.message}`));
    reader.readAsText(file);
  });
  try {
    return JSON.parse(text);
  } catch (cause) {
    const advice = "Pick a file from Export profile. For the original server's jfyi.db, use jfyi import.";
    throw new Error(`${file.name} is not JSON, or is cut short. ${advice}`, { cause });
  }
}

function describe(tally: Tally): string {
  const kinds = Object.entries(KINDS).map(([kind, names]) => ({ names, ...tally[kind as keyof Tally] }));
  const added = kinds
    .filter(({ added }) => added > 0)
    .map(({ added, names: [one, many] }) => pluralize(added, one, many));
  const known = kinds.reduce((sum, kind) => sum + kind.known, 0);
  const already = known > 0 ? ` ${pluralize(known, "entry was", "entries were")} here already.` : "";
  return `Added ${new Intl.ListFormat("en").format(added) || "nothing"}.${already}`;
}
