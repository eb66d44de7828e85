import ChartNoAxesColumn from "lucide-solid/icons/chart-no-axes-column";
import LogOut from "lucide-solid/icons/log-out";
import User from "lucide-solid/icons/user";
import { createMemo, type JSX, Show } from "solid-js";
import { InsightsPage } from "../features/insights/InsightsPage";
import { NewNotes } from "../features/profile/NewNotes";
import { ProfilePage } from "../features/profile/ProfilePage";
import { clearDrafts } from "../state/jfyi/drafts";
import { setTransport } from "../state/jfyi/rest";
import type { InsightsView, ProfileView } from "../state/jfyi/views";
import { httpTransport, signOut, token } from "./access";
import { navigate, type Route, route } from "./address";
import { SignIn } from "./SignIn";
import "../features/sidebar/sidebar.css";
import "./dashboard.css";

/** The window's Profile and Insights pages, in a browser. */
export function Dashboard() {
  return (
    <Show when={token()} keyed fallback={<SignIn />}>
      {(bearer) => <Pages bearer={bearer} />}
    </Show>
  );
}

function Pages(props: { bearer: string }) {
  setTransport(httpTransport(props.bearer));
  /** Each page reopens on its last view. */
  const views = createMemo<{ profile: ProfileView; insights: InsightsView }>(
    (last) => ({ ...last, [route().page]: route().view }),
    { profile: { tab: "rules" }, insights: {} },
  );
  const Link = (link: { to: Route; children: JSX.Element }) => (
    <button
      type="button"
      class="page-link"
      aria-current={route().page === link.to.page}
      onClick={() => navigate(link.to)}
    >
      {link.children}
    </button>
  );

  function leave() {
    signOut();
    clearDrafts();
  }

  return (
    <div class="app dashboard">
      <nav class="sidebar" aria-label="Pages">
        <header>
          <strong>JFYI</strong>
        </header>
        <Link to={{ page: "profile", view: views().profile }}>
          <User />
          Profile
          <NewNotes />
        </Link>
        <Link to={{ page: "insights", view: { ...views().insights, session: undefined } }}>
          <ChartNoAxesColumn />
          Insights
        </Link>
        <button type="button" class="page-link sign-out" onClick={leave}>
          <LogOut />
          <span>Sign out</span>
        </button>
      </nav>
      <Show
        when={route().page === "profile"}
        fallback={
          <InsightsPage
            view={views().insights}
            onView={(view, replace) => navigate({ page: "insights", view }, replace)}
          />
        }
      >
        <ProfilePage
          withRules
          projects={[]}
          view={views().profile}
          onView={(view, replace) => navigate({ page: "profile", view }, replace)}
        />
      </Show>
    </div>
  );
}
