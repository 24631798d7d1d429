<!-- @component A row of a card: what it is, a line on what it does, and its controls. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Inline from "./Inline.svelte";

  let { title, text, children }: { title: string; text?: string; children?: Snippet } = $props();
</script>

<div class="item">
  <div class="grow wrap">
    <strong>{title}</strong>
    {#if text}
      <p class="meta"><Inline {text} /></p>
    {/if}
  </div>
  {@render children?.()}
</div>

<style>
  .item {
    padding-block: 11px;
  }
</style>
