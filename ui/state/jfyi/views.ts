export const PROFILE_TABS = { rules: "Rules", notes: "Notes", connect: "Connect", data: "Data" };

export type Tab = keyof typeof PROFILE_TABS;

/** Where the user is within Profile. `promoted` lists the notes that are in a rule, in place of the inbox. */
export type ProfileView = { tab: Tab; promoted?: boolean };

export const PERIODS = [7, 30, 90];

/** Where the user is within Insights. */
export type InsightsView = {
  /** One of `PERIODS`. Without it, the page covers all time. */
  days?: number;
  /** The filter of the list of sessions, and the page of that list, from 1. */
  search?: string;
  page?: number;
  /** The session that is shown in place of the overview. */
  session?: string;
};

/**
 * The window and the dashboard store a page's view differently. With `replace`, the current view is not added to the
 * history.
 */
export type ViewProps<View> = { view: View; onView: (view: View, replace?: boolean) => void };
