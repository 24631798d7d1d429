<!-- @component What a command printed, or a file's exact text. -->
<script lang="ts">
  interface Props {
    text: string;
    command?: string | null;
    /** Keeps the end in view as text arrives, until the reader scrolls up. */
    follow?: boolean;
  }

  let { text, command, follow = false }: Props = $props();
  let atEnd = true;

  function keepEndInView(box: HTMLElement) {
    if (follow && text && atEnd) box.scrollTop = box.scrollHeight;
  }

  function onscroll({ currentTarget: box }: { currentTarget: HTMLElement }) {
    atEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 24;
  }
</script>

<div class="output">
  {#if command}
    <pre class="command">{command}</pre>
  {/if}
  {#if text.trim()}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (a scrolling box must be reachable by keyboard) -->
    <!-- biome-ignore lint/a11y/noNoninteractiveTabindex: the same -->
    <pre class="text" tabindex="0" {onscroll} {@attach keepEndInView}>{text.trimEnd()}</pre>
  {/if}
</div>

<style>
  .output {
    flex: none;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--sunken);
  }
  pre {
    padding: 8px 12px;
    outline-offset: -2px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
    cursor: text;
  }
  .command::before {
    color: var(--ink-faint);
    content: "$ ";
  }
  .text {
    max-height: 280px;
    overflow-y: auto;
    color: var(--ink-soft);
  }
  .command + .text {
    border-top: 1px solid var(--line);
  }
</style>
