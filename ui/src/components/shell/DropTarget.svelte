<!-- @component Makes the whole window a place to drop a folder. -->
<script lang="ts">
  import { FolderDown } from "@lucide/svelte";
  import Empty from "$components/shared/Empty.svelte";
  import { onDrag } from "$lib/backend";

  let { ondrop }: { ondrop: (path: string) => void } = $props();
  let hovering = $state(false);

  $effect(() =>
    onDrag((drag) => {
      hovering = drag.type === "enter" ? drag.paths.length > 0 : hovering && drag.type === "over";
      if (drag.type === "drop") drag.paths.forEach(ondrop);
    }),
  );
</script>

{#if hovering}
  <div class="scrim">
    <div class="target">
      <Empty
        icon={FolderDown}
        tone="accent"
        title="Drop to open"
        text="Opening a folder runs nothing from it."
      />
    </div>
  </div>
{/if}

<style>
  .target {
    position: absolute;
    inset: 20px;
    display: flex;
    border: 2px dashed var(--accent);
    border-radius: 16px;
    background: color-mix(in srgb, var(--page) 94%, transparent);
  }
</style>
