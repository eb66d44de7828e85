import BookOpen from "lucide-solid/icons/book-open";
import ChartNoAxesColumn from "lucide-solid/icons/chart-no-axes-column";
import CircleCheck from "lucide-solid/icons/circle-check";
import Monitor from "lucide-solid/icons/monitor";
import Moon from "lucide-solid/icons/moon";
import ShieldCheck from "lucide-solid/icons/shield-check";
import SlidersHorizontal from "lucide-solid/icons/sliders-horizontal";
import Sun from "lucide-solid/icons/sun";
import User from "lucide-solid/icons/user";
import Workflow from "lucide-solid/icons/workflow";
import { navigate, route } from "../../state/navigation";

export const PAGES = [
  { page: "tasks", name: "Tasks", Icon: CircleCheck },
  { page: "lineage", name: "Lineage", Icon: Workflow },
  { page: "knowledge", name: "Knowledge", Icon: BookOpen },
  { page: "rules", name: "Rules", Icon: ShieldCheck },
  { page: "profile", name: "Profile", Icon: User },
  { page: "insights", name: "Insights", Icon: ChartNoAxesColumn },
  { page: "settings", name: "Settings", Icon: SlidersHorizontal },
] as const;

export const THEMES = [
  { value: "light", name: "Light", Icon: Sun },
  { value: "dark", name: "Dark", Icon: Moon },
  { value: "system", name: "System", Icon: Monitor },
] as const;

export function newSession() {
  const there = route()?.page === "new";
  navigate({ page: "new" });
  if (there) document.querySelector<HTMLElement>("main [aria-label=Message]")?.focus();
}
