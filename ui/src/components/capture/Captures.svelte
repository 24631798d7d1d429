<!-- @component The screenshots and other captures of some packets, if they have any. -->
<script lang="ts">
  import { untrack } from "svelte";
  import Section from "$components/shared/Section.svelte";
  import { commands } from "$lib/backend";
  import type { Project } from "$lib/state/project.svelte";
  import Gallery from "./Gallery.svelte";

  let { project, packets }: { project: Project; packets: string[] } = $props();
  const captures = untrack(() => project.live(() => commands.captures(project.root, packets)));
</script>

{#if captures.value?.length}
  <Section title="Captures" note="Kept as they were given. Sprag did not make them.">
    <Gallery root={project.root} captures={captures.value} />
  </Section>
{/if}
