import { call, change, type Rest } from "../profile/rest";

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

export type Session = Totals & { session_id: string; agent_name: string; last_interaction_at: string };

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
/** The most that JFYI lists. */
const LONGEST_LIST = 1000;

export function insightsApi(rest: Rest) {
  const get = <Reply>(route: string) => call<Reply>(rest, "GET", route);
  return {
    async overview() {
      const [summary, agents, latencies, events] = await Promise.all([
        get<Summary>("/developer/summary"),
        get<Agent[]>("/analytics/agents"),
        get<Bucket[]>("/developer/latency-distribution"),
        get<FrictionEvent[]>(`/analytics/friction-events?limit=${RECENT_EVENTS}`),
      ]);
      return { summary, agents, latencies, events };
    },
    trend: (days: number) => get<Day[]>(`/developer/trend?days=${days}`),
    sessions: (limit: number) => get<Session[]>(`/sessions?limit=${Math.min(limit, LONGEST_LIST)}`),
    async session(id: string) {
      const session = encodeURIComponent(id);
      const [telemetry, memory, events] = await Promise.all([
        get<Telemetry>(`/sessions/${session}/telemetry`),
        get<Memory>(`/sessions/${session}/memory`),
        get<FrictionEvent[]>(`/analytics/friction-events?session_id=${session}&limit=${LONGEST_LIST}`),
      ]);
      return { telemetry, memory, events };
    },
    deleteExcerpts: (id: string) => change(rest, "DELETE", `/excerpts?session_id=${encodeURIComponent(id)}`),
    deleteSession: (id: string) => change(rest, "DELETE", `/sessions/${encodeURIComponent(id)}`),
  };
}

export type InsightsApi = ReturnType<typeof insightsApi>;
