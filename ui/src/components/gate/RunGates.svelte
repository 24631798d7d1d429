<!-- @component The button, and the R key, that run a project's gates or cancel the run. -->
<script lang="ts" module>
  import { commands } from "$lib/backend";
  import type { Project } from "$lib/state/project.svelte";

  export function runGates(project: Project, only: string | null = null, useCache = true) {
    return project.job("gates").start(async (reporter) => {
      await commands.runGates(project.root, only, useCache, reporter);
      project.changed();
      await project.pipeline.settled();
    });
  }
</script>

<script lang="ts">
  import { Play, Square } from "@lucide/svelte";
  import Button from "$components/shared/Button.svelte";
  import { offer } from "$lib/state/actions.svelte";

  let { project, look }: { project: Project; look: "primary" | "quiet" } = $props();

  const job = $derived(project.job("gates"));
  const action = $derived(
    job.busy
      ? { title: "Cancel", icon: Square, run: () => job.cancel() }
      : { title: "Run gates", icon: Play, keys: "R", run: () => runGates(project) },
  );

  offer(() => [{ id: "run-gates", group: "Gates", ...action }]);
</script>

<Button
  look={job.busy && look === "primary" ? "plain" : look}
  icon={action.icon}
  busy={job.busy && job.cancelled}
  onclick={action.run}
>
  {action.title}
</Button>
