<script lang="ts">
  import type { FileDiff } from "$lib/backend";

  let { files }: { files: FileDiff[] } = $props();

  const added = $derived(files.reduce((sum, file) => sum + file.added, 0));
  const removed = $derived(files.reduce((sum, file) => sum + file.removed, 0));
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
