<!-- @component A sentence in which `backticks` mark commands. It stays text. -->
<script lang="ts">
  let { text }: { text: string } = $props();

  const parts = $derived(text.split(/`([^`]+)`/));
</script>

{#each parts as part, index}
  {#if index % 2}
    <code>{part}</code>
  {:else}
    {part}
  {/if}
{/each}

<style>
  code {
    padding: 1px 4px;
    border-radius: 4px;
    background: var(--selected);
    font-size: 0.9em;
    font-weight: 400;
  }
</style>
