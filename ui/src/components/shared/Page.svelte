<!-- @component The scrolling body of a screen, with an optional column at its side. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  let { narrow, side, children }: { narrow?: boolean; side?: Snippet; children: Snippet } = $props();
</script>

<div class="scroller">
  <div class={["page", { narrow, split: side }]}>
    <div class="column">{@render children()}</div>
    {#if side}
      <aside class="column">{@render side()}</aside>
    {/if}
  </div>
</div>

<style>
  .scroller {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
  }
  .page {
    max-width: 1180px;
    margin: 0 auto;
    padding: 22px var(--gutter) 36px;
  }
  .narrow {
    max-width: 780px;
  }
  .split {
    display: grid;
    grid-template-columns: minmax(0, 1fr) clamp(236px, 33%, 340px);
    align-items: start;
    gap: var(--gutter);
  }
  .column {
    display: flex;
    flex-direction: column;
    gap: 22px;
    min-width: 0;
  }
</style>
