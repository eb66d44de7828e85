import { BULK_TIMEOUT, call, change, type Rest } from "../../state/jfyi/rest";

type Totals = { total_interactions: number; total_corrections: number };

export type Summary = Totals & { avg_friction: number | null; total_rules: number };

export type Agent = Totals & {
  name: string;
  model: string | null;
  sessions: number;
  alignment_score: number;
  avg_friction_score: number | null;
  avg_correction_latency_s: number | null;
  timed_corrections: number;
};

export type Session = Totals & {
  session_id: string;
  agent_name: string;
  project_id: string | null;
  last_interaction_at: string;
};

export type Day = { day: string; total: number; corrected: number };

export type Bucket = { bucket: string; count: number };

export type FrictionEvent = {
  id: number;
  agent_name: string;
  session_id: string | null;
  description: string;
  created_at: string;
};

export type Telemetry = {
  alignment_score: number;
  friction_trend: "improving" | "stable" | "worsening";
  recent_corrections: number;
  window_interactions: number;
};

export type Memory = {
  short_term: { key: string; value: string; expires_at: string }[];
  episodic: {
    summary: string;
    interactions: number;
    corrections: number;
    created_at: string;
    model?: string;
    fallback_reason?: string;
  }[];
};

const RECENT_EVENTS = 10;
/** JFYI's limit on the length of a list. */
const MAX_LIST_LENGTH = 1000;
/** The longest trend that JFYI gives. */
const ALL_DAYS = 36_500;

type Query = Record<string, string | number | undefined>;

export function insightsApi(rest: Rest) {
  function get<Reply>(route: string, query: Query = {}) {
    const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, `${value}`]] : []));
    return call<Reply>(rest, "GET", `${route}?${new URLSearchParams(given)}`);
  }
  const erase = (route: string) => change(rest, "DELETE", route, undefined, BULK_TIMEOUT);

  return {
    /** Of the last `days`, or of all time. */
    async overview(days: number | undefined) {
      const [summary, trend, agents, latencies, events] = await Promise.all([
        get<Summary>("/developer/summary", { days }),
        get<Day[]>("/developer/trend", { days: days ?? ALL_DAYS }),
        get<Agent[]>("/analytics/agents", { days }),
        get<Bucket[]>("/developer/latency-distribution", { days }),
        get<FrictionEvent[]>("/analytics/friction-events", { days, limit: RECENT_EVENTS }),
      ]);
      return { days, summary, trend, agents, latencies, events };
    },
    sessions: (query: { days?: number; search: string; also: string; offset: number; limit: number }) =>
      get<Session[]>("/sessions", query),
    async session(id: string) {
      const session = encodeURIComponent(id);
      const [telemetry, memory, events] = await Promise.all([
        get<Telemetry>(`/sessions/${session}/telemetry`),
        get<Memory>(`/sessions/${session}/memory`),
        get<FrictionEvent[]>("/analytics/friction-events", { session_id: id, limit: MAX_LIST_LENGTH }),
      ]);
      return { telemetry, memory, events };
    },
    deleteExcerpts: (id: string) => erase(`/excerpts?session_id=${encodeURIComponent(id)}`),
    deleteSession: (id: string) => erase(`/sessions/${encodeURIComponent(id)}`),
  };
}

export type InsightsApi = ReturnType<typeof insightsApi>;
