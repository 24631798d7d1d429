<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    /** A short remark beside the title. */
    note?: string;
    actions?: Snippet;
    children: Snippet;
  }

  let { title, note, actions, children }: Props = $props();
</script>

<section aria-label={title}>
  <header class="row">
    <h2 class="clip">{title}</h2>
    <span class="meta grow clip">{note}</span>
    {@render actions?.()}
  </header>
  {@render children()}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: 8px;
    min-width: 0;
  }
  header {
    height: 24px;
    padding-left: 2px;
  }
</style>
