<script lang="ts">
  import { CircleAlert, Info, TriangleAlert } from "@lucide/svelte";
  import type { Snippet } from "svelte";
  import Inline from "./Inline.svelte";
  import type { Icon, Tone } from "./types";

  interface Props {
    tone?: Tone;
    icon?: Icon;
    title: string;
    text?: string | null;
    /** Buttons, shown at the end. */
    children?: Snippet;
  }

  let { tone = "neutral", icon, title, text, children }: Props = $props();

  const Glyph = $derived(icon ?? (tone === "bad" ? CircleAlert : tone === "warn" ? TriangleAlert : Info));
</script>

<div class="notice" data-tone={tone} role={tone === "bad" ? "alert" : "status"}>
  <span class="mark"><Glyph size={16} /></span>
  <div class="grow wrap">
    <strong><Inline text={title} /></strong>
    {#if text}
      <p class="soft"><Inline {text} /></p>
    {/if}
  </div>
  {@render children?.()}
</div>

<style>
  .notice {
    display: flex;
    flex: none;
    align-items: center;
    gap: 10px;
    padding: 10px 14px;
    border: 1px solid var(--tone-line);
    border-radius: var(--radius-lg);
    background: var(--tone-wash);
  }
  .mark {
    display: flex;
    align-self: flex-start;
    margin-top: 2px;
    color: var(--tone);
  }
  p {
    white-space: pre-line;
  }
</style>
