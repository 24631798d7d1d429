<script lang="ts">
  import Captures from "$components/capture/Captures.svelte";
  import type { ReviewProps } from "./sections";

  let { project, review }: ReviewProps = $props();
</script>

<Captures {project} packets={review.packets.map(({ id }) => id)} />
