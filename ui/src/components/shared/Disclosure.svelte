<!-- @component A row of a card that opens to show more. -->
<script lang="ts">
  import { ChevronRight } from "@lucide/svelte";
  import { Collapsible } from "bits-ui";
  import type { Snippet } from "svelte";

  let {
    open = $bindable(false),
    summary,
    children,
  }: { open?: boolean; summary: Snippet; children: Snippet } = $props();
</script>

<Collapsible.Root bind:open>
  <Collapsible.Trigger class="item">
    {@render summary()}
    <span class={["chevron", { open }]}><ChevronRight size={14} /></span>
  </Collapsible.Trigger>
  {#if open}
    <Collapsible.Content><div class="more stack">{@render children()}</div></Collapsible.Content>
  {/if}
</Collapsible.Root>

<style>
  .chevron {
    display: flex;
    color: var(--ink-faint);
  }
  .open {
    rotate: 90deg;
  }
  .more {
    --gap: 8px;
    padding: 2px 14px 14px 40px;
  }
</style>
