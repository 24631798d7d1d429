import { SvelteSet } from "svelte/reactivity";
import type { Icon } from "$components/shared/types";

export interface Action {
  /** The native menu names actions by this. */
  id: string;
  title: string;
  group: string;
  icon: Icon;
  /** More words to show and to search by. */
  detail?: string;
  /** `Mod+K`, or a single key such as `R`, which works unless the person is typing. */
  keys?: string;
  run: () => void;
}

const sources = new SvelteSet<() => Action[]>();

/** Puts actions in the command palette, and binds their keys, for as long as the calling component lives. */
export function offer(source: () => Action[]) {
  $effect(() => {
    sources.add(source);
    return () => sources.delete(source);
  });
}

export const offered = (): Action[] => [...sources].flatMap((source) => source());

export function perform(id: string) {
  offered()
    .find((action) => action.id === id)
    ?.run();
}

export function performShortcut(event: KeyboardEvent) {
  const modified = event.ctrlKey || event.metaKey;
  const target = event.target instanceof Element ? event.target : undefined;
  if (event.defaultPrevented || event.altKey || target?.closest("[role=dialog], [role=menu]")) return;
  if (!modified && target?.closest("input, textarea, select")) return;

  const keys = `${modified ? "Mod+" : ""}${event.key.length === 1 ? event.key.toUpperCase() : event.key}`;
  const action = offered().find((candidate) => candidate.keys === keys);
  if (!action) return;
  event.preventDefault();
  action.run();
}
