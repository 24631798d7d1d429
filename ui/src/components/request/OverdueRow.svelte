<script lang="ts">
  import { AlarmClock } from "@lucide/svelte";
  import type { Loop } from "$lib/backend";
  import { relative } from "$lib/format";
  import { clock } from "$lib/state/clock.svelte";
  import type { Project } from "$lib/state/project.svelte";
  import { router } from "$lib/state/router.svelte";
  import WaitingRow from "./WaitingRow.svelte";

  let { project, loop, named = false }: { project: Project; loop: Loop; named?: boolean } = $props();
</script>

<WaitingRow
  icon={AlarmClock}
  tone="bad"
  title={loop.text}
  text="Was due {relative(loop.due, clock.now)}{loop.packet ? ", and holds up a packet" : ""}"
  place={named ? project.name : undefined}
  verb="Open"
  onclick={() => router.open(project.root, "loops", loop.id)}
/>
