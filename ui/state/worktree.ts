import type { NewWorktree, ProjectId } from "../bridge/model";
import { preferences } from "./preferences";

/** How the user last had the project's worktrees set up. */
export const usualWorktree = (project: ProjectId): NewWorktree => ({
  setup: preferences[`setup:${project}`]?.trim() || null,
  copy: [...(preferences[`copied:${project}`] ?? [])],
});
