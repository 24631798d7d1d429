<!-- @component Says so when the present stage does not rest on proof and a signature. -->
<script lang="ts">
  import Badge from "$components/shared/Badge.svelte";
  import type { Arrival } from "$lib/backend";

  let { arrival }: { arrival: Arrival } = $props();

  const doubts: Partial<Record<Arrival, [string, string]>> = {
    unverified: [
      "Stage unverified",
      "It was taken from the plan or an import, with neither proof nor signature.",
    ],
    "set-by-hand": ["Stage set by hand", "A person signed for it, without proof."],
    unreviewed: ["Stage unreviewed", "It was reached under a grant, and no person has looked yet."],
  };
  const doubt = $derived(doubts[arrival]);
</script>

{#if doubt}
  <Badge tone="warn" title={doubt[1]}>{doubt[0]}</Badge>
{/if}
