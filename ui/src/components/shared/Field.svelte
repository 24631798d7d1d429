<script lang="ts">
  import type { Snippet } from "svelte";

  let { label, help, children }: { label: string; help?: string; children: Snippet } = $props();
</script>

<!-- biome-ignore lint/a11y/noLabelWithoutControl: the control is the child -->
<label>
  <strong>{label}</strong>
  {@render children()}
  {#if help}
    <span class="meta">{help}</span>
  {/if}
</label>

<style>
  label {
    display: grid;
    gap: 5px;
  }
</style>
