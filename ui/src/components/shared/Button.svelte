<script lang="ts">
  import { LoaderCircle } from "@lucide/svelte";
  import type { HTMLButtonAttributes } from "svelte/elements";
  import type { Icon } from "./types";

  interface Props extends HTMLButtonAttributes {
    look?: "plain" | "primary" | "quiet" | "danger";
    icon?: Icon;
    busy?: boolean;
    large?: boolean;
  }

  let { look = "plain", icon: Glyph, busy, large, children, disabled, ...rest }: Props = $props();
</script>

<button type="button" {...rest} class={[look, { large, square: !children }]} disabled={disabled || busy}>
  {#if busy}
    <LoaderCircle size={14} class="spin" />
  {:else if Glyph}
    <Glyph size={14} />
  {/if}
  {@render children?.()}
</button>

<style>
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    height: 28px;
    padding: 0 11px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--card);
    box-shadow: var(--shadow-sm);
    font-weight: 500;
    white-space: nowrap;
  }
  .large {
    height: 34px;
    padding: 0 16px;
  }
  .square {
    width: 28px;
    padding: 0;
  }
  .primary {
    border-color: transparent;
    background: var(--accent-solid);
    color: var(--on-accent);
  }
  .quiet {
    border-color: transparent;
    background: none;
    box-shadow: none;
    color: var(--ink-soft);
  }
  .danger {
    color: var(--bad);
  }
  button:disabled {
    opacity: 0.55;
  }
  button:enabled:hover {
    background-image: linear-gradient(var(--selected), var(--selected));
  }
</style>
