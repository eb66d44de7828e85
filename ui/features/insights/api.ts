import type { Routes } from "../../bridge/jfyi";
import { call, change } from "../../state/jfyi/rest";

const RECENT_EVENTS = 10;
/** JFYI's limit on the length of a list. */
const MAX_LIST_LENGTH = 1000;
/** The longest trend that JFYI gives. */
const ALL_DAYS = 36_500;

export const insightsApi = {
  /** Of the last `days`, or of all time. */
  async overview(days: number | undefined) {
    const [summary, trend, agents, latencies, events] = await Promise.all([
      call("GET /developer/summary", { query: { days } }),
      call("GET /developer/trend", { query: { days: days ?? ALL_DAYS } }),
      call("GET /analytics/agents", { query: { days } }),
      call("GET /developer/latency-distribution", { query: { days } }),
      call("GET /analytics/friction-events", { query: { days, limit: RECENT_EVENTS } }),
    ]);
    return { days, summary, trend, agents, latencies, events };
  },
  sessions: (query: Routes["GET /sessions"]["query"]) => call("GET /sessions", { query }),
  async session(id: string) {
    const [telemetry, memory, events] = await Promise.all([
      call("GET /sessions/{id}/telemetry", { path: { id } }),
      call("GET /sessions/{id}/memory", { path: { id } }),
      call("GET /analytics/friction-events", { query: { session_id: id, limit: MAX_LIST_LENGTH } }),
    ]);
    return { telemetry, memory, events };
  },
  deleteExcerpts: (id: string) => change("DELETE /excerpts", { query: { session_id: id } }),
  deleteSession: (id: string) => change("DELETE /sessions/{id}", { path: { id } }),
};
