import { anthropic } from "./model/anthropic";
import { opencode, qwen } from "./model/chat-completions";
import type { Dialect } from "./model/dialect";
import { gemini } from "./model/gemini";
import { openai } from "./model/openai";

/** How a user has set up the agent's own program. */
export interface User {
  /** Where the agent finds its key. By default, in a variable. */
  login?: "variable" | "stored" | "none";
  /** The agent asks before it edits or runs a command. Of the five, only Gemini does so by default. */
  asking?: true;
  /** The agent also runs in a terminal, where Gemini refuses the stub's address until a sign-in method is chosen. */
  inTerminal?: true;
  /** A program that may run without asking. */
  allowed?: string;
  /** An MCP server, whose tools run without asking unless it `asks`. */
  server?: { name: string; command: string; args: string[]; asks?: true };
}

/**
 * One of Frond's preset agents, and how to make it talk to the stub at `url` and to nothing else.
 * Any other setting must come from a `User`, so that the tests meet the agent as it ships.
 */
export interface Preset {
  name: string;
  /** Runs only when FROND_TEST_ALL_AGENTS is set. */
  onRequest?: true;
  dialect: Dialect<unknown>;
  keyVariable: string;
  /** The mode in which it asks before it edits. */
  askingMode?: string;
  /** The mode in which it asks for nothing, if it runs hooks inside Frond. */
  permissiveMode?: string;
  environment(url: string, user: User): Record<string, string>;
  /** Paths here and below are relative to the home folder. */
  files(url: string, user: User): Record<string, string>;
  storedLogin: Record<string, string>;
  /** The user's instruction file. A project's has the same name. */
  instructions: string;
}

export const MADE_UP_KEY = "made-up-key";
export const STORED_KEY = "made-up-stored-key";

const json = JSON.stringify;

function mcpServers({ server }: User, allowing: object = {}) {
  return server && { [server.name]: { command: server.command, args: server.args, ...(!server.asks && allowing) } };
}

const all: Preset[] = [
  {
    name: "Claude",
    dialect: anthropic,
    permissiveMode: "bypassPermissions",
    askingMode: "default",
    keyVariable: "ANTHROPIC_API_KEY",
    environment: (url) => ({
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_TELEMETRY: "1",
    }),
    files: (_, user) => ({
      ".claude/settings.json": json({
        permissions: {
          defaultMode: user.asking && "default",
          allow: [
            user.allowed && `Bash(${user.allowed} *)`,
            user.server && !user.server.asks && `mcp__${user.server.name}`,
          ].filter(Boolean),
        },
      }),
      ".claude.json": json({ mcpServers: mcpServers(user) }),
    }),
    storedLogin: {
      ".claude/.credentials.json": json({
        claudeAiOauth: {
          accessToken: STORED_KEY,
          expiresAt: Date.UTC(2100, 0),
          scopes: ["user:inference"],
          subscriptionType: "pro",
        },
      }),
    },
    instructions: ".claude/CLAUDE.md",
  },
  {
    name: "Codex",
    dialect: openai,
    permissiveMode: "agent-full-access",
    askingMode: "read-only",
    keyVariable: "STUB_API_KEY",
    environment: (_, { asking }) => ({ ...(asking && { INITIAL_AGENT_MODE: "read-only" }) }),
    files: (url, { login, allowed, server }) => ({
      ".codex/config.toml": `
        model_provider = "stub"
        check_for_update_on_startup = false
        chatgpt_base_url = "${url}/chatgpt/"
        openai_base_url = "${url}/v1"
        cli_auth_credentials_store = "file"
        mcp_oauth_credentials_store = "file"
        analytics = { enabled = false }
        feedback = { enabled = false }
        otel = { exporter = "none", metrics_exporter = "none" }
        features = { plugins = false, apps = false }
        ${server ? `mcp_servers.${server.name} = { command = ${json(server.command)}, args = ${json(server.args)}${server.asks ? "" : ', default_tools_approval_mode = "approve"'} }` : ""}

        [model_providers.stub]
        name = "stub"
        base_url = "${url}/v1"
        wire_api = "responses"
        ${login === "variable" ? 'env_key = "STUB_API_KEY"' : "requires_openai_auth = true"}
      `,
      ".codex/rules/default.rules": allowed ? `prefix_rule(pattern = [${json(allowed)}], decision = "allow")\n` : "",
    }),
    storedLogin: { ".codex/auth.json": json({ OPENAI_API_KEY: STORED_KEY }) },
    instructions: ".codex/AGENTS.md",
  },
  {
    name: "Gemini",
    dialect: gemini,
    askingMode: "default",
    keyVariable: "GEMINI_API_KEY",
    environment: (url) => ({
      GEMINI_FORCE_FILE_STORAGE: "true",
      GOOGLE_GEMINI_BASE_URL: url,
    }),
    files: (_, user) => ({
      ".gemini/settings.json": json({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: user.inTerminal && { auth: { selectedType: "gemini-api-key" } },
        tools: { allowed: user.allowed && [`run_shell_command(${user.allowed})`] },
        mcpServers: mcpServers(user, { trust: true }),
      }),
    }),
    storedLogin: { ".gemini/.env": `GEMINI_API_KEY=${STORED_KEY}\n` },
    instructions: ".gemini/GEMINI.md",
  },
  {
    name: "OpenCode",
    onRequest: true,
    dialect: opencode,
    permissiveMode: "build",
    keyVariable: "STUB_API_KEY",
    environment: () => ({
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
    }),
    files: (url, { asking, allowed, server }) => ({
      ".config/opencode/opencode.json": json({
        autoupdate: false,
        share: "disabled",
        enabled_providers: ["stub"],
        model: "stub/stub",
        small_model: "stub/stub",
        permission: asking && { edit: "ask", bash: { "*": "ask", ...(allowed && { [`${allowed} *`]: "allow" }) } },
        mcp: server && { [server.name]: { type: "local", command: [server.command, ...server.args] } },
        provider: {
          stub: {
            npm: "@ai-sdk/openai-compatible",
            env: ["STUB_API_KEY"],
            options: { baseURL: `${url}/v1` },
            models: { stub: { tool_call: true, limit: { context: 200_000, output: 8000 } } },
          },
        },
      }),
    }),
    storedLogin: { ".local/share/opencode/auth.json": json({ stub: { type: "api", key: STORED_KEY } }) },
    instructions: ".config/opencode/AGENTS.md",
  },
  {
    name: "Qwen",
    onRequest: true,
    dialect: qwen,
    permissiveMode: "yolo",
    askingMode: "default",
    keyVariable: "OPENAI_API_KEY",
    environment: (url) => ({
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_MODEL: "stub",
      QWEN_CODE_DISABLE_PRECONNECT: "1",
    }),
    files: (_, user) => ({
      ".qwen/settings.json": json({
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        tools: user.asking && { approvalMode: "default" },
        permissions: user.allowed && { allow: [`Bash(${user.allowed} *)`] },
        mcpServers: mcpServers(user, { trust: true }),
      }),
    }),
    storedLogin: { ".qwen/.env": `OPENAI_API_KEY=${STORED_KEY}\n` },
    instructions: ".qwen/QWEN.md",
  },
];

/** Gemini starts slowly, so the usual run has only the cases in `gemini.test.ts` and others that name it. */
const isUsual = (preset: Preset) => !preset.onRequest && preset.name !== "Gemini";

export const presets = all.filter((preset) => isUsual(preset) || process.env.FROND_TEST_ALL_AGENTS);

export function presetNamed(name: string): Preset {
  const preset = all.find((preset) => preset.name === name);
  if (!preset) throw new Error(`There is no preset ${name}.`);
  return preset;
}
