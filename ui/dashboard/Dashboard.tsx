import ChartNoAxesColumn from "lucide-solid/icons/chart-no-axes-column";
import LogOut from "lucide-solid/icons/log-out";
import User from "lucide-solid/icons/user";
import { createSignal, type JSX, Show } from "solid-js";
import { InsightsPage } from "../insights/InsightsPage";
import { NewNotes } from "../profile/NewNotes";
import { ProfilePage } from "../profile/ProfilePage";
import type { Rest } from "../profile/rest";
import { restWith, signOut, token } from "./access";
import { SignIn } from "./SignIn";
import "../app/app.css";
import "../sidebar/sidebar.css";
import "./dashboard.css";

/** The window's Profile and Insights pages, in a browser. */
export function Dashboard() {
  return (
    <Show when={token()} keyed fallback={<SignIn />}>
      {(bearer) => <Pages rest={restWith(bearer)} />}
    </Show>
  );
}

type Page = "profile" | "insights";

function Pages(props: { rest: Rest }) {
  const [page, setPage] = createSignal<Page>("profile");
  const Link = (link: { page: Page; children: JSX.Element }) => (
    <button type="button" class="page-link" aria-current={page() === link.page} onClick={() => setPage(link.page)}>
      {link.children}
    </button>
  );

  return (
    <div class="app dashboard">
      <nav class="sidebar" aria-label="Pages">
        <header>
          <strong>JFYI</strong>
        </header>
        <Link page="profile">
          <User />
          Profile
          <NewNotes rest={props.rest} />
        </Link>
        <Link page="insights">
          <ChartNoAxesColumn />
          Insights
        </Link>
        <button type="button" class="page-link sign-out" onClick={() => signOut()}>
          <LogOut />
          Sign out
        </button>
      </nav>
      <Show when={page() === "profile"} fallback={<InsightsPage rest={props.rest} />}>
        <ProfilePage rest={props.rest} projects={[]} />
      </Show>
    </div>
  );
}
