<!-- @component Says why there is nothing to show, and what to do about it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Inline from "./Inline.svelte";
  import type { Icon, Tone } from "./types";

  interface Props {
    icon: Icon;
    tone?: Tone;
    title: string;
    text?: string;
    children?: Snippet;
  }

  let { icon: Glyph, tone = "neutral", title, text, children }: Props = $props();
</script>

<div class="empty">
  <span class="mark" data-tone={tone}><Glyph size={20} /></span>
  <h2 class="wrap"><Inline text={title} /></h2>
  {#if text}
    <p class="soft wrap"><Inline {text} /></p>
  {/if}
  {#if children}
    <div class="row actions">{@render children()}</div>
  {/if}
</div>

<style>
  .empty {
    display: flex;
    flex: 1;
    flex-direction: column;
    align-items: center;
    justify-content: center;
    gap: 6px;
    max-width: 500px;
    margin: auto;
    padding: 40px 24px 56px;
    text-align: center;
  }
  .mark {
    display: grid;
    place-items: center;
    width: 44px;
    height: 44px;
    margin-bottom: 8px;
    border-radius: 12px;
    background: var(--tone-wash);
    color: var(--tone);
  }
  h2 {
    font-size: var(--text-lg);
  }
  .actions {
    margin-top: 12px;
  }
</style>
