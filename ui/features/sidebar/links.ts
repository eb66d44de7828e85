import {
  BookOpen,
  ChartNoAxesColumn,
  CircleCheck,
  Monitor,
  Moon,
  SlidersHorizontal,
  Sun,
  User,
  Workflow,
} from "lucide-solid";
import { go, place } from "../../state/navigation";

export const PAGES = [
  { page: "tasks", name: "Tasks", Icon: CircleCheck },
  { page: "lineage", name: "Lineage", Icon: Workflow },
  { page: "knowledge", name: "Knowledge", Icon: BookOpen },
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
  const there = place()?.page === "new";
  go({ page: "new" });
  if (there) document.querySelector<HTMLElement>("main [aria-label=Message]")?.focus();
}
