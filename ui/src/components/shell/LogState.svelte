<script lang="ts">
  import { ShieldAlert } from "@lucide/svelte";
  import Badge from "$components/shared/Badge.svelte";
  import { plural } from "$lib/format";
  import type { Project } from "$lib/state/project.svelte";

  let { project }: { project: Project } = $props();

  const bad = $derived(project.overview.value?.status?.badEntries ?? 0);
</script>

{#if bad > 0}
  <Badge
    tone="bad"
    icon={ShieldAlert}
    title="Run sprag audit to see which, and sprag repair to restore them."
  >
    {plural(bad, "bad entry", "bad entries")}
  </Badge>
{/if}
