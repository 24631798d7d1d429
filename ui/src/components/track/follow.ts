import type { RequestView } from "$lib/backend";
import type { Project } from "$lib/state/project.svelte";
import { router } from "$lib/state/router.svelte";

/** Shows a change at once. If it still needs the person's signature, takes them to where they give it. */
export function follow(project: Project, request?: RequestView | null) {
  project.changed();
  if (request) router.go({ page: "review", root: project.root, request: request.id });
}
