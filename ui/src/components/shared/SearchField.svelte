<!-- @component A screen's search box. The / key goes to it. -->
<script lang="ts">
  import { Search } from "@lucide/svelte";
  import { offer } from "$lib/state/actions.svelte";

  let { label, value = $bindable() }: { label: string; value: string } = $props();
  let input = $state<HTMLInputElement>();

  offer(() => [
    { id: "search", title: label, group: "This screen", icon: Search, keys: "/", run: () => input?.focus() },
  ]);

  function onkeydown({ key }: KeyboardEvent) {
    if (key !== "Escape") return;
    value = "";
    input?.blur();
  }
</script>

<div class="search">
  <Search size={14} />
  <input bind:this={input} bind:value aria-label={label} placeholder={label} spellcheck="false" {onkeydown}>
</div>

<style>
  .search {
    position: relative;
    flex: 0 1 300px;
  }
  .search :global(svg) {
    position: absolute;
    top: 8px;
    left: 10px;
    color: var(--ink-faint);
  }
  .search input {
    padding-left: 31px;
  }
</style>
