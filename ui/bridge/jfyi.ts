// Generated from JFYI's routes by `UPDATE_TYPES=1 cargo test -p jfyi typescript`. Do not edit.

import type { Guard } from "./model";

export type { Guard };

export type Agent = {
  name: string;
  model: string | null;
  total_interactions: number;
  total_corrections: number;
  correction_rate_pct: number;
  avg_correction_latency_s: number | null;
  /** The corrections that came with a latency. */
  timed_corrections: number;
  avg_friction_score: number | null;
  sessions: number;
  alignment_score: number;
  /** Its turns were read from the agent's own files, which record only denials and interruptions. */
  imported?: boolean;
};

/** One user's data. An `id` means something only within the file */
export type Archive = {
  format: string;
  version: number;
  rules: Array<ArchivedRule>;
  notes: Array<ArchivedNote>;
  agents: Array<ArchivedAgent>;
  interactions: Array<ArchivedInteraction>;
  friction_events: Array<ArchivedEvent>;
  episodes: Array<ArchivedEpisode>;
  remarks: Array<ArchivedRemark>;
};

export type ArchivedAgent = {
  name: string;
  model: string | null;
};

export type ArchivedDelivery = {
  session_id: string;
  agent_name: string;
  given_at: string;
};

export type ArchivedEpisode = {
  session_id: string;
  event_type: string;
  summary: string;
  interactions: number;
  corrections: number;
  model: string | null;
  fallback_reason: string | null;
  created_at: string;
};

export type ArchivedEvent = {
  agent_name: string;
  session_id: string | null;
  interaction_id: number | null;
  event_type: string;
  description: string;
  created_at: string;
};

export type ArchivedInteraction = {
  id: number;
  agent_name: string;
  session_id: string;
  project_id: string | null;
  was_corrected: boolean;
  correction_latency_s: number | null;
  num_edits: number;
  friction_score: number;
  long_response: boolean;
  summarized: boolean;
  prompt_excerpt: string | null;
  response_excerpt: string | null;
  created_at: string;
  /** Null unless an embedding program observed it */
  turn: ArchivedTurn | null;
};

export type ArchivedNote = {
  id: number;
  text: string;
  category: string;
  confidence: number;
  agent_name: string | null;
  source: string;
  created_at: string;
  updated_at: string;
  session_id: string | null;
  place: string | null;
  project_id: string | null;
};

export type ArchivedRemark = {
  key: string;
  session_id: string;
  /** Null if the user deleted the note */
  note_id: number | null;
  /** The turn that it corrects */
  interaction_id: number | null;
};

export type ArchivedRule = {
  text: string;
  category: string;
  /** Null for a global rule */
  project_id: string | null;
  confidence: number;
  enabled: boolean;
  source_note_ids: Array<number>;
  created_at: string;
  updated_at: string;
  deliveries: Array<ArchivedDelivery>;
  /** One that allows or runs something is imported as `pending` */
  guards: Array<Guard>;
  send_back: boolean;
};

export type ArchivedTurn = {
  key: string;
  digest: string | null;
  user_reason: string | null;
  user_latency_s: number | null;
  agent_reason: string | null;
  agent_latency_s: number | null;
};

export type Budget = {
  limit_bytes: number;
  used_bytes: number;
  left_out_rule_ids: Array<number>;
};

export type Count = {
  added: number;
  /** Those that were already there */
  known: number;
};

export type Day = {
  day: string;
  total: number;
  corrected: number;
  rate: number | null;
};

export type Deletion = {
  deleted: number;
};

export type Delivery = {
  session_id: string;
  agent_name: string;
  given_at: string;
};

export type Draft = {
  /** A line for each note, without repeats */
  text: string;
  /** The notes' category and project, where they share one */
  category: string;
  project_id: string | null;
  /** Whether one note seems to forbid what another asks for */
  notes_disagree: boolean;
};

export type Effect = {
  created_at: string;
  evidence: Array<Note>;
  /** The newest 50 that were given the rule */
  sessions: Array<Delivery>;
  total_sessions: number;
  /** How often agents outside the embedding program asked for it. Null if never */
  fetches: Fetches | null;
  similar_before: number;
  similar_after: number;
  /** The newest 20 of the similar corrections after the rule was made */
  repeats: Array<Note>;
};

export type EmbeddingsStatus = {
  state: "off";
} | {
  state: "idle";
} | {
  state: "downloading";
  done_bytes: number;
  total_bytes: number;
} | {
  state: "ready";
} | {
  state: "failed";
  error: string;
};

export type Entry = {
  key: string;
  value: string;
  expires_at: string;
};

export type Episode = {
  event_type: string;
  summary: string;
  interactions: number;
  corrections: number;
  /** The model that wrote it, or none if it was made by quoting. */
  model?: string | null;
  /** Why the model did not write it, if one was asked. */
  fallback_reason?: string | null;
  /** The time of the newest interaction that it covers. */
  created_at: string;
};

export type ExcerptSettings = {
  store_excerpts: boolean;
  /** Whether the environment has switched excerpts off, whatever the user chose. */
  store_excerpts_locked: boolean;
  /** The model that text is sent to, if any. */
  summarizer_model: string | null;
};

/** The parts of a friction score, each from 0 to 1. */
export type Factors = {
  correction_made: number;
  latency_penalty: number;
  edit_volume: number;
};

export type Fetches = {
  times: number;
  last_at: string;
};

export type FrictionEvent = {
  id: number;
  agent_name: string;
  session_id: string | null;
  interaction_id: number | null;
  event_type: string;
  description: string;
  created_at: string;
};

export type Health = {
  status: string;
  version: string;
};

export type InForce = {
  store_excerpts: boolean;
  /** Whether the environment has switched excerpts off, whatever the user chose. */
  store_excerpts_locked: boolean;
  /** The model that text is sent to, if any. */
  summarizer_model: string | null;
  embeddings: EmbeddingsStatus;
  sandbox: SandboxStatus;
};

export type IssuedToken = {
  id: string;
  name: string | null;
  scope: Scope;
  /** Its last characters, by which it can be recognised in an agent's settings */
  ending: string;
  /** Whether this request came with it */
  in_use: boolean;
  created_at: string;
  expires_at: string;
};

export type LatencyBucket = {
  bucket: string;
  count: number;
};

export type Memory = {
  session_id: string;
  short_term: Array<Entry>;
  episodic: Array<Episode>;
};

/** A new token. It is not stored, so this is the only time that it can be read. */
export type NewToken = {
  id: string;
  name: string | null;
  scope: Scope;
  /** Its last characters, by which it can be recognised in an agent's settings */
  ending: string;
  /** Whether this request came with it */
  in_use: boolean;
  created_at: string;
  expires_at: string;
  token: string;
};

export type Note = {
  id: number;
  text: string;
  category: string;
  confidence: number;
  agent_name: string | null;
  source: string;
  created_at: string;
  promoted_rule_ids: Array<number>;
  /** Where the user said it. Null for notes that are not the user's words in a session */
  session_id: string | null;
  place: string | null;
  project_id: string | null;
};

/** Notes that make the same point, newest first. */
export type NoteGroup = {
  notes: Array<Note>;
};

/** The body of every error. */
export type Problem = {
  detail: string;
};

export type Rule = {
  id: number;
  text: string;
  category: string;
  scope: RuleScope;
  project_id: string | null;
  confidence: number;
  source_note_ids: Array<number>;
  enabled: boolean;
  guards: Array<Guard>;
  /** Whether a breach goes back to the agent without the user being asked */
  send_back: boolean;
};

export type RuleOverview = {
  id: number;
  text: string;
  category: string;
  scope: RuleScope;
  project_id: string | null;
  confidence: number;
  source_note_ids: Array<number>;
  enabled: boolean;
  guards: Array<Guard>;
  /** Whether a breach goes back to the agent without the user being asked */
  send_back: boolean;
  /** False for a rule in the category `allowed` whose guards only allow, which agents are not told */
  told: boolean;
  /** The projects whose own rules take its place */
  displaced_in: Array<string>;
  /** The projects where it does not fit the budget. `[null]` if it does not fit even among the global rules alone */
  left_out_in: Array<string | null>;
};

export type RuleScope = "global" | "project";

export type SandboxStatus = {
  available: boolean;
  /** Why there is none, and how to get one. */
  reason?: string | null;
};

export type Scope = "agent" | "owner";

/** An interaction with its current score. */
export type Scored = {
  id: number;
  agent_name: string;
  session_id: string;
  friction_score: number;
  factors: Factors;
  vibe_match: boolean;
};

/** A session's totals, with the project of its latest interaction. */
export type Session = {
  session_id: string;
  /** If there were several agents, their names with commas between them. */
  agent_name: string;
  project_id: string | null;
  total_interactions: number;
  total_corrections: number;
  avg_friction_score: number | null;
  last_interaction_at: string;
};

export type Snippet = {
  agent: string;
  transport: Transport;
  /** For a POSIX shell. `YOUR_TOKEN` stands for a token with the agent scope */
  snippet: string;
  note: string;
};

export type Summary = {
  total_interactions: number;
  total_corrections: number;
  correction_rate: number | null;
  avg_friction: number | null;
  total_rules: number;
};

/** What an import did with each kind of row */
export type Tally = {
  rules: Count;
  notes: Count;
  interactions: Count;
  friction_events: Count;
  summaries: Count;
};

export type Telemetry = {
  session_id: string;
  alignment_score: number;
  friction_trend: Trend;
  recent_corrections: number;
  window_interactions: number;
  corrective_hints: Array<string>;
};

export type ToolReply = {
  /** The reply as an MCP client gets it. */
  text: string;
  result: unknown;
};

export type Transport = "stdio" | "http";

export type Trend = "improving" | "stable" | "worsening";

export type TrialResult = {
  /** Null if no guard matches */
  verdict: TrialVerdict | null;
};

export type TrialVerdict = {
  /** From the mildest to the strictest. The strictest match wins. */
  effect: "allow" | "ask" | "deny";
  /** The index of the guard that decided */
  guard: number;
  /** The part of the command, or the path, that matched */
  subject: string;
};

export type Validation = {
  warnings: Array<Warning>;
  /** The project that the rule would be saved for */
  project_id: string | null;
};

export type Warning = {
  type: "duplicate";
  rule_id: number;
  rule_text: string;
  similarity: number;
} | {
  type: "displaces";
  rule_id: number;
  rule_text: string;
};

/** The routes under `/api`. */
export type Routes = {
  "DELETE /excerpts": {
    query?: {
      session_id?: string | null;
    };
    reply: Deletion;
  };
  "DELETE /profile/notes/{id}": {
    path: {
      id: number;
    };
    reply: null;
  };
  "DELETE /profile/rules/{id}": {
    path: {
      id: number;
    };
    reply: null;
  };
  "DELETE /sessions/{id}": {
    path: {
      id: string;
    };
    reply: null;
  };
  "DELETE /tokens/{id}": {
    path: {
      id: string;
    };
    reply: null;
  };
  "GET /analytics/agents": {
    query?: {
      /** Only the last so many UTC days, with today */
      days?: number | null;
    };
    reply: Array<Agent>;
  };
  "GET /analytics/friction-events": {
    query?: {
      session_id?: string | null;
      days?: number | null;
      limit?: number | null;
    };
    reply: Array<FrictionEvent>;
  };
  "GET /connect": {
    reply: Array<Snippet>;
  };
  "GET /developer/latency-distribution": {
    query?: {
      /** Only the last so many UTC days, with today */
      days?: number | null;
    };
    reply: Array<LatencyBucket>;
  };
  "GET /developer/summary": {
    query?: {
      /** Only the last so many UTC days, with today */
      days?: number | null;
    };
    reply: Summary;
  };
  "GET /developer/trend": {
    query?: {
      /** Only the last so many UTC days, with today */
      days?: number | null;
    };
    reply: Array<Day>;
  };
  "GET /export/agents-md": {
    query?: {
      /** A git remote, path or folder name. Without it, only global rules are given */
      project_context?: string | null;
    };
    reply: string;
  };
  "GET /export/all": {
    reply: Archive;
  };
  "GET /health": {
    reply: Health;
  };
  "GET /openapi.json": {
    reply: unknown;
  };
  "GET /profile/notes": {
    query?: {
      category?: string | null;
      /** Puts the notes that are most like this text first. */
      similar_to?: string | null;
    };
    reply: Array<Note>;
  };
  "GET /profile/notes/groups": {
    reply: Array<NoteGroup>;
  };
  "GET /profile/rules": {
    query?: {
      category?: string | null;
      project_context?: string | null;
    };
    reply: Array<Rule>;
  };
  "GET /profile/rules/budget": {
    query?: {
      /** A git remote, path or folder name. Without it, only global rules are given */
      project_context?: string | null;
    };
    reply: Budget;
  };
  "GET /profile/rules/overview": {
    reply: Array<RuleOverview>;
  };
  "GET /profile/rules/{id}/effect": {
    path: {
      id: number;
    };
    reply: Effect;
  };
  "GET /sessions": {
    query?: {
      limit?: number | null;
      /** How many of the latest to pass over */
      offset?: number | null;
      /** Only those with an interaction in the last so many UTC days */
      days?: number | null;
      /** Part of a session's id, project or agent's name */
      search?: string | null;
      /** The ids of sessions that count as found by `search`, with commas between them */
      also?: string | null;
    };
    reply: Array<Session>;
  };
  "GET /sessions/{id}/memory": {
    path: {
      id: string;
    };
    reply: Memory;
  };
  "GET /sessions/{id}/telemetry": {
    path: {
      id: string;
    };
    reply: Telemetry;
  };
  "GET /settings": {
    reply: InForce;
  };
  "GET /settings/excerpts": {
    reply: ExcerptSettings;
  };
  "GET /tokens": {
    reply: Array<IssuedToken>;
  };
  "POST /guards/try": {
    body: {
      guards: Array<{
        /** From the mildest to the strictest. The strictest match wins. */
        effect?: "allow" | "ask" | "deny";
        /** It came by import and would allow or run something, so it is off until the user accepts it. */
        pending?: boolean;
      } & ({
        kind: "command";
        pattern: string;
      } | {
        kind: "path";
        pattern: string;
      } | {
        kind: "code";
        pattern: string;
        files?: string | null;
      } | {
        kind: "run";
        command: string;
        files?: string | null;
        /** The time limit in seconds. */
        timeout?: number | null;
      })>;
      command: string;
    };
    reply: TrialResult;
  };
  "POST /import": {
    body: {
      format: string;
      version: number;
      rules: Array<{
        text: string;
        category: string;
        /** Null for a global rule */
        project_id?: string | null;
        confidence: number;
        enabled: boolean;
        source_note_ids: Array<number>;
        created_at: string;
        updated_at: string;
        deliveries?: Array<{
          session_id: string;
          agent_name: string;
          given_at: string;
        }>;
        /** One that allows or runs something is imported as `pending` */
        guards?: Array<{
          /** From the mildest to the strictest. The strictest match wins. */
          effect?: "allow" | "ask" | "deny";
          /** It came by import and would allow or run something, so it is off until the user accepts it. */
          pending?: boolean;
        } & ({
          kind: "command";
          pattern: string;
        } | {
          kind: "path";
          pattern: string;
        } | {
          kind: "code";
          pattern: string;
          files?: string | null;
        } | {
          kind: "run";
          command: string;
          files?: string | null;
          /** The time limit in seconds. */
          timeout?: number | null;
        })>;
        send_back?: boolean;
      }>;
      notes: Array<{
        id: number;
        text: string;
        category: string;
        confidence: number;
        agent_name?: string | null;
        source: string;
        created_at: string;
        updated_at: string;
        session_id?: string | null;
        place?: string | null;
        project_id?: string | null;
      }>;
      agents: Array<{
        name: string;
        model?: string | null;
      }>;
      interactions: Array<{
        id: number;
        agent_name: string;
        session_id: string;
        project_id?: string | null;
        was_corrected: boolean;
        correction_latency_s?: number | null;
        num_edits: number;
        friction_score: number;
        long_response: boolean;
        summarized: boolean;
        prompt_excerpt?: string | null;
        response_excerpt?: string | null;
        created_at: string;
        /** Null unless an embedding program observed it */
        turn?: {
          key: string;
          digest?: string | null;
          user_reason?: string | null;
          user_latency_s?: number | null;
          agent_reason?: string | null;
          agent_latency_s?: number | null;
        } | null;
      }>;
      friction_events: Array<{
        agent_name: string;
        session_id?: string | null;
        interaction_id?: number | null;
        event_type: string;
        description: string;
        created_at: string;
      }>;
      episodes: Array<{
        session_id: string;
        event_type: string;
        summary: string;
        interactions: number;
        corrections: number;
        model?: string | null;
        fallback_reason?: string | null;
        created_at: string;
      }>;
      remarks?: Array<{
        key: string;
        session_id: string;
        /** Null if the user deleted the note */
        note_id?: number | null;
        /** The turn that it corrects */
        interaction_id?: number | null;
      }>;
    };
    reply: Tally;
  };
  "POST /interactions": {
    body: {
      /** Your name */
      agent_name: string;
      prompt: string;
      response: string;
      /** Default: your session, or a new one */
      session_id?: string | null;
      was_corrected?: boolean;
      /** Seconds until the correction */
      correction_latency_s?: number | null;
      /** Edits the developer made */
      num_edits?: number;
      model?: string | null;
      /** What was wrong */
      correction_reason?: string | null;
      project_context?: string | null;
    };
    reply: Scored;
  };
  "POST /profile/notes": {
    body: {
      /** What you observed */
      text: string;
      /** Such as style or testing. Default: general */
      category?: string | null;
      /** How sure you are. Default: 1 */
      confidence?: number | null;
      /** Your name */
      agent_name?: string | null;
    };
    reply: Note;
  };
  "POST /profile/rules": {
    body: {
      /** The rule that is being edited. Only validation reads it, but a client may send a whole rule back. */
      id?: number | null;
      text?: string | null;
      category?: string | null;
      scope?: "global" | "project" | null;
      project_id?: string | null;
      confidence?: number | null;
      source_note_ids?: Array<number> | null;
      enabled?: boolean | null;
      /** The whole list. To accept a guard, send it without `pending` */
      guards?: Array<{
        /** From the mildest to the strictest. The strictest match wins. */
        effect?: "allow" | "ask" | "deny";
        /** It came by import and would allow or run something, so it is off until the user accepts it. */
        pending?: boolean;
      } & ({
        kind: "command";
        pattern: string;
      } | {
        kind: "path";
        pattern: string;
      } | {
        kind: "code";
        pattern: string;
        files?: string | null;
      } | {
        kind: "run";
        command: string;
        files?: string | null;
        /** The time limit in seconds. */
        timeout?: number | null;
      })> | null;
      send_back?: boolean | null;
      /** An edit is refused with 409 if the rule no longer reads so */
      expected?: {
        text: string;
        category: string;
        /** Null for a global rule */
        project_id?: string | null;
        guards?: Array<{
          /** From the mildest to the strictest. The strictest match wins. */
          effect?: "allow" | "ask" | "deny";
          /** It came by import and would allow or run something, so it is off until the user accepts it. */
          pending?: boolean;
        } & ({
          kind: "command";
          pattern: string;
        } | {
          kind: "path";
          pattern: string;
        } | {
          kind: "code";
          pattern: string;
          files?: string | null;
        } | {
          kind: "run";
          command: string;
          files?: string | null;
          /** The time limit in seconds. */
          timeout?: number | null;
        })> | null;
        send_back?: boolean | null;
      } | null;
    };
    reply: Rule;
  };
  "POST /profile/rules/draft": {
    body: {
      note_ids: Array<number>;
    };
    reply: Draft;
  };
  "POST /profile/rules/validate": {
    body: {
      /** The rule that is being edited. Only validation reads it, but a client may send a whole rule back. */
      id?: number | null;
      text?: string | null;
      category?: string | null;
      scope?: "global" | "project" | null;
      project_id?: string | null;
      confidence?: number | null;
      source_note_ids?: Array<number> | null;
      enabled?: boolean | null;
      /** The whole list. To accept a guard, send it without `pending` */
      guards?: Array<{
        /** From the mildest to the strictest. The strictest match wins. */
        effect?: "allow" | "ask" | "deny";
        /** It came by import and would allow or run something, so it is off until the user accepts it. */
        pending?: boolean;
      } & ({
        kind: "command";
        pattern: string;
      } | {
        kind: "path";
        pattern: string;
      } | {
        kind: "code";
        pattern: string;
        files?: string | null;
      } | {
        kind: "run";
        command: string;
        files?: string | null;
        /** The time limit in seconds. */
        timeout?: number | null;
      })> | null;
      send_back?: boolean | null;
      /** An edit is refused with 409 if the rule no longer reads so */
      expected?: {
        text: string;
        category: string;
        /** Null for a global rule */
        project_id?: string | null;
        guards?: Array<{
          /** From the mildest to the strictest. The strictest match wins. */
          effect?: "allow" | "ask" | "deny";
          /** It came by import and would allow or run something, so it is off until the user accepts it. */
          pending?: boolean;
        } & ({
          kind: "command";
          pattern: string;
        } | {
          kind: "path";
          pattern: string;
        } | {
          kind: "code";
          pattern: string;
          files?: string | null;
        } | {
          kind: "run";
          command: string;
          files?: string | null;
          /** The time limit in seconds. */
          timeout?: number | null;
        })> | null;
        send_back?: boolean | null;
      } | null;
    };
    reply: Validation;
  };
  "POST /profile/rules/{id}/notes": {
    path: {
      id: number;
    };
    body: {
      add?: Array<number>;
      remove?: Array<number>;
    };
    reply: Rule;
  };
  "POST /tokens": {
    body: {
      scope: "agent" | "owner";
      name?: string | null;
    };
    reply: NewToken;
  };
  "PUT /interactions/{id}": {
    path: {
      id: number;
    };
    body: {
      was_corrected?: boolean | null;
      correction_latency_s?: number | null;
      num_edits?: number | null;
      correction_reason?: string | null;
    };
    reply: Scored;
  };
  "PUT /profile/notes/{id}": {
    path: {
      id: number;
    };
    body: {
      text?: string | null;
      category?: string | null;
      confidence?: number | null;
      agent_name?: string | null;
      /** The edit is refused with 409 if the note no longer reads so */
      expected?: {
        text: string;
        category: string;
      } | null;
    };
    reply: Note;
  };
  "PUT /profile/rules/{id}": {
    path: {
      id: number;
    };
    body: {
      /** The rule that is being edited. Only validation reads it, but a client may send a whole rule back. */
      id?: number | null;
      text?: string | null;
      category?: string | null;
      scope?: "global" | "project" | null;
      project_id?: string | null;
      confidence?: number | null;
      source_note_ids?: Array<number> | null;
      enabled?: boolean | null;
      /** The whole list. To accept a guard, send it without `pending` */
      guards?: Array<{
        /** From the mildest to the strictest. The strictest match wins. */
        effect?: "allow" | "ask" | "deny";
        /** It came by import and would allow or run something, so it is off until the user accepts it. */
        pending?: boolean;
      } & ({
        kind: "command";
        pattern: string;
      } | {
        kind: "path";
        pattern: string;
      } | {
        kind: "code";
        pattern: string;
        files?: string | null;
      } | {
        kind: "run";
        command: string;
        files?: string | null;
        /** The time limit in seconds. */
        timeout?: number | null;
      })> | null;
      send_back?: boolean | null;
      /** An edit is refused with 409 if the rule no longer reads so */
      expected?: {
        text: string;
        category: string;
        /** Null for a global rule */
        project_id?: string | null;
        guards?: Array<{
          /** From the mildest to the strictest. The strictest match wins. */
          effect?: "allow" | "ask" | "deny";
          /** It came by import and would allow or run something, so it is off until the user accepts it. */
          pending?: boolean;
        } & ({
          kind: "command";
          pattern: string;
        } | {
          kind: "path";
          pattern: string;
        } | {
          kind: "code";
          pattern: string;
          files?: string | null;
        } | {
          kind: "run";
          command: string;
          files?: string | null;
          /** The time limit in seconds. */
          timeout?: number | null;
        })> | null;
        send_back?: boolean | null;
      } | null;
    };
    reply: Rule;
  };
  "PUT /settings": {
    body: {
      store_excerpts?: boolean | null;
    };
    reply: InForce;
  };
};
