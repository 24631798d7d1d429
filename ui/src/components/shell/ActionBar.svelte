<!-- @component The foot of a screen that ends in a decision. It stays in view however long the page is. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    text: string;
    /** From 0 to 1, while something runs. */
    progress?: number;
    above?: Snippet;
    children: Snippet;
  }

  let { text, progress, above, children }: Props = $props();
</script>

<footer class="stack">
  {#if progress !== undefined}
    <span class="progress" style:width="{Math.max(progress * 100, 2)}%"></span>
  {/if}
  {@render above?.()}
  <div class="row">
    <p class="soft grow" role="status">{text}</p>
    {@render children()}
  </div>
</footer>

<style>
  footer {
    --gap: 10px;
    position: relative;
    flex: none;
    padding: 12px var(--gutter);
    border-top: 1px solid var(--line);
    border-radius: 0 0 11px 11px;
    background: var(--card);
  }
  .progress {
    position: absolute;
    top: -1px;
    left: 0;
    height: 2px;
    background: var(--accent);
    transition: width 0.2s;
  }
  p {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
</style>
