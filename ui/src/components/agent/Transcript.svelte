<!-- @component What driven agents say and do, and Sprag's verdicts between. It follows the end until the reader scrolls up. -->
<!-- biome-ignore-all lint/a11y/noNoninteractiveTabindex: a scrolling box must be reachable by keyboard -->
<script lang="ts">
  import type { AgentLine } from "$lib/backend";

  let { lines, labelled }: { lines: AgentLine[]; labelled: boolean } = $props();

  const SHOWN = 300;
  /** The text holds still while the reader is away from its end. */
  let held = $state.raw<AgentLine[]>();
  const shown = $derived(held ?? lines.slice(-SHOWN));

  function keepEndInView(box: HTMLElement) {
    if (!held && shown.length) box.scrollTop = box.scrollHeight;
  }

  function onscroll({ currentTarget: box }: { currentTarget: HTMLElement }) {
    held = box.scrollHeight - box.scrollTop - box.clientHeight < 24 ? undefined : shown;
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a scrolling box must be reachable by keyboard) -->
<div
  class="log"
  role="log"
  aria-live="off"
  aria-label="Agent output"
  tabindex="0"
  {onscroll}
  {@attach keepEndInView}
>
  {#each shown as { packet, kind, text }}
    <div class="line">
      {#if labelled}
        <code class="label">{packet?.slice(0, 5)}</code>
      {/if}
      <span class="label">{{ said: "Agent", tool: "Tool", error: "Notice", sprag: "Sprag" }[kind]}</span>
      <span class={["grow wrap text", kind]}>{text}</span>
    </div>
  {/each}
</div>

<style>
  .log {
    max-height: 220px;
    padding: 8px 14px;
    overflow-y: auto;
    background: var(--sunken);
    font-size: var(--text-sm);
    outline-offset: -2px;
  }
  .line {
    display: flex;
    align-items: baseline;
    gap: 10px;
    padding-block: 1px;
  }
  .label {
    flex: none;
    width: 36px;
    color: var(--ink-faint);
    font-size: var(--text-xs);
  }
  .text {
    color: var(--ink-soft);
    white-space: pre-wrap;
    cursor: text;
  }
  .tool {
    font-family: var(--mono);
    font-size: var(--text-xs);
  }
  .error {
    color: var(--ink-faint);
  }
  .sprag {
    color: var(--ink);
    font-weight: 550;
  }
</style>
