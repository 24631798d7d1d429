<script lang="ts">
  let { added, removed }: { added: number; removed: number } = $props();
</script>

<span class="meta fixed">
  <span class={{ added }}>+{added.toLocaleString()}</span>
  <span class={{ removed }}>−{removed.toLocaleString()}</span>
</span>

<style>
  .added {
    color: var(--good);
  }
  .removed {
    color: var(--bad);
  }
</style>
