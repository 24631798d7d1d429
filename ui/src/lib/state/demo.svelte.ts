import { commands } from "$lib/backend";
import { Job } from "./job.svelte";
import { router } from "./router.svelte";
import { workspace } from "./workspace.svelte";

export const demo = new Job();

/** The Welcome screen shows how the building goes. */
export function openDemo() {
  router.go({ page: "welcome" });
  return demo.start(async (reporter) => workspace.open(await commands.buildDemo(reporter)));
}
