import type { Loop, RequestView } from "$lib/backend";
import type { Project } from "./project.svelte";

/** A worktree inherits what was committed before it was made, so each thing counts once. */
function gather<T extends { id: string }>(projects: Project[], pick: (project: Project) => T[] | undefined) {
  const found = new Map<string, { project: Project; item: T }>();
  for (const project of projects.filter(({ overview }) => !overview.failure)) {
    for (const item of pick(project) ?? []) if (!found.has(item.id)) found.set(item.id, { project, item });
  }
  return [...found.values()];
}

/** Those that hold an agent up come first, then the oldest. */
export const waitingRequests = (projects: Project[]) =>
  gather<RequestView>(projects, ({ overview }) => overview.value?.inbox.requests).sort(
    ({ item: a }, { item: b }) =>
      Number(b.holdsWork) - Number(a.holdsWork) || Date.parse(a.filed) - Date.parse(b.filed),
  );

export const overdueLoops = (projects: Project[]) =>
  gather<Loop>(projects, ({ overview }) => overview.value?.inbox.overdue).sort(
    (a, b) => Date.parse(a.item.due) - Date.parse(b.item.due),
  );

export const countWaiting = (projects: Project[]) =>
  waitingRequests(projects).length + overdueLoops(projects).length;
