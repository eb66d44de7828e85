import { BULK_TIMEOUT, call, change, type Rest } from "./rest";

export type Embeddings = {
  state: "off" | "idle" | "downloading" | "ready" | "failed";
  done_bytes?: number;
  total_bytes?: number;
  error?: string;
};

type ExcerptSettings = {
  store_excerpts: boolean;
  store_excerpts_locked: boolean;
  summarizer_model: string | null;
};

export type Settings = ExcerptSettings & {
  embeddings: Embeddings;
  sandbox: { available: boolean; reason?: string };
};

export const settingsApi = (rest: Rest) => ({
  read: () => call<Settings>(rest, "GET", "/settings"),
  readExcerpts: () => call<ExcerptSettings>(rest, "GET", "/settings/excerpts"),
  keepExcerpts: (store_excerpts: boolean) => change(rest, "PUT", "/settings", { store_excerpts }),
  deleteExcerpts: () => change<{ deleted: number }>(rest, "DELETE", "/excerpts", undefined, BULK_TIMEOUT),
});
