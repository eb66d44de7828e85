import { anthropic } from "./model/anthropic";
import type { Dialect } from "./model/dialect";
import { gemini } from "./model/gemini";
import { openai } from "./model/openai";

/** One of Frond's preset agents, and how to make it talk to the stub at `url` and to nothing else. */
export interface Preset {
  name: string;
  dialect: Dialect<unknown>;
  environment(url: string): Record<string, string>;
  /** `path` is relative to the home folder. */
  configuration(url: string): { path: string; text: string };
}

const MADE_UP_KEY = "made-up-key";

export const presets: Preset[] = [
  {
    name: "Claude",
    dialect: anthropic,
    environment: (url) => ({
      ANTHROPIC_API_KEY: MADE_UP_KEY,
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_TELEMETRY: "1",
    }),
    configuration: () => ({
      path: ".claude/settings.json",
      text: JSON.stringify({ permissions: { defaultMode: "default" } }),
    }),
  },
  {
    name: "Codex",
    dialect: openai,
    // In its default mode, Codex edits without asking.
    environment: () => ({ STUB_API_KEY: MADE_UP_KEY, INITIAL_AGENT_MODE: "read-only" }),
    configuration: (url) => ({
      path: ".codex/config.toml",
      text: `
        model = "gpt-5.5"
        model_provider = "stub"
        check_for_update_on_startup = false
        chatgpt_base_url = "${url}/chatgpt/"
        openai_base_url = "${url}/v1"
        cli_auth_credentials_store = "file"
        mcp_oauth_credentials_store = "file"
        web_search = "disabled"
        analytics = { enabled = false }
        feedback = { enabled = false }
        otel = { exporter = "none", metrics_exporter = "none" }
        features = { plugins = false, apps = false }

        [model_providers.stub]
        name = "stub"
        base_url = "${url}/v1"
        wire_api = "responses"
        env_key = "STUB_API_KEY"
      `,
    }),
  },
  {
    name: "Gemini",
    dialect: gemini,
    environment: (url) => ({
      GEMINI_API_KEY: MADE_UP_KEY,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GEMINI_FORCE_FILE_STORAGE: "true",
      GOOGLE_GEMINI_BASE_URL: url,
    }),
    configuration: () => ({
      path: ".gemini/settings.json",
      text: JSON.stringify({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        model: { name: "gemini-2.5-pro" },
        tools: { useRipgrep: false },
        security: { auth: { selectedType: "gemini-api-key" } },
      }),
    }),
  },
];
