<!-- @component A shortcut, written as `Mod+K`; Mod is Command on macOS and Ctrl elsewhere. -->
<script lang="ts">
  let { keys }: { keys: string } = $props();

  const mac = navigator.userAgent.includes("Macintosh");
</script>

<kbd class="fixed">{keys.replace("Mod+", mac ? "⌘" : "Ctrl ")}</kbd>

<style>
  kbd {
    padding: 0 5px;
    border: 1px solid var(--line);
    border-radius: 4px;
    color: var(--ink-faint);
    font: var(--text-xs) / 16px var(--font);
  }
</style>
