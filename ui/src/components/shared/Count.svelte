<script lang="ts">
  let { count, urgent = false }: { count: number; urgent?: boolean } = $props();
</script>

{#if count > 0}
  <span class={{ urgent }}>{count.toLocaleString()}</span>
{/if}

<style>
  span {
    flex: none;
    min-width: 18px;
    padding: 0 5px;
    border-radius: 9px;
    background: var(--selected);
    color: var(--ink-soft);
    font-size: var(--text-xs);
    font-variant-numeric: tabular-nums;
    font-weight: 600;
    line-height: 18px;
    text-align: center;
  }
  .urgent {
    background: var(--accent-solid);
    color: var(--on-accent);
  }
</style>
