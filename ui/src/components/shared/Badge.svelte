<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Icon, Tone } from "./types";

  interface Props {
    tone?: Tone;
    icon?: Icon;
    title?: string;
    children: Snippet;
  }

  let { tone = "neutral", icon: Glyph, title, children }: Props = $props();
</script>

<span data-tone={tone} {title}>
  {#if Glyph}
    <Glyph size={12} />
  {/if}
  {@render children()}
</span>

<style>
  span {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 4px;
    height: 20px;
    padding: 0 7px;
    border-radius: var(--radius-sm);
    background: var(--tone-wash);
    color: var(--tone);
    font-size: var(--text-xs);
    font-weight: 550;
    white-space: nowrap;
  }
</style>
