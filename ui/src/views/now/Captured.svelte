<script lang="ts">
  import Captures from "$components/capture/Captures.svelte";
  import type { NowProps } from "./sections";

  let { project, status }: NowProps = $props();
</script>

{#if status.packet}
  <Captures {project} packets={[status.packet.id]} />
{/if}
