<script lang="ts">
  import type { PacketCard } from "$lib/backend";
  import { standing } from "./standing";

  let { card }: { card: PacketCard } = $props();
  const look = $derived(standing(card));
</script>

<span role="img" aria-label={look.label} title={look.label} data-tone={look.tone}
  ><look.icon size={15} /></span
>

<style>
  span {
    display: flex;
    color: var(--tone);
  }
</style>
