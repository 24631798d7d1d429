import { commands } from "$lib/backend";
import { key } from "$lib/state/key.svelte";
import type { Project } from "$lib/state/project.svelte";
import { router } from "$lib/state/router.svelte";

/** The first key is in at once. For a later one, this opens the request that an approver must accept. */
export async function enrol({ root }: Project, publicKey: string) {
  const request = await commands.enrol(root, publicKey);
  if (request) router.go({ page: "review", root, request: request.id });
}

export async function enrolOwnKey(project: Project) {
  if ((key.status || (await key.require())) && key.status) await enrol(project, key.status.publicKey);
}
