<script lang="ts">
  import type { DiffLine } from "$lib/backend";
  import { reveal, type Token } from "./highlight";

  let { line, tokens }: { line: DiffLine; tokens: Token[] } = $props();

  const signs = { added: "+", removed: "−", context: "" };
</script>

<div class="line {line.kind}">
  <span class="number">{line.oldNumber}</span>
  <span class="number">{line.newNumber}</span>
  <span class="sign">{signs[line.kind]}</span>
  <code
    >{#each tokens as token}
      <span class={[token.kind, { changed: token.changed }]}>{reveal(token.text)}</span>
    {/each}</code
  >
</div>

<style>
  .line {
    display: flex;
    border-inline: 1px solid var(--line);
    background: var(--card);
    font: var(--text-sm) / 20px var(--mono);
  }
  .added {
    background: var(--added);
    --word: var(--added-word);
  }
  .removed {
    background: var(--removed);
    --word: var(--removed-word);
  }
  .number,
  .sign {
    flex: none;
    color: var(--ink-faint);
    -webkit-user-select: none;
    user-select: none;
  }
  .number {
    width: 42px;
    font-size: var(--text-xs);
    text-align: right;
  }
  .sign {
    width: 28px;
    text-align: center;
  }
  code {
    min-width: 0;
    min-height: 20px;
    padding-right: 12px;
    font: inherit;
    overflow-wrap: anywhere;
    tab-size: 4;
    white-space: pre-wrap;
    cursor: text;
  }
  .changed {
    background: var(--word);
  }
  code :global(:is(.hljs-keyword, .hljs-meta, .hljs-selector-tag, .hljs-name)) {
    color: var(--code-keyword);
  }
  code :global(:is(.hljs-string, .hljs-regexp, .hljs-code)) {
    color: var(--code-string);
  }
  code :global(:is(.hljs-number, .hljs-literal, .hljs-symbol, .hljs-bullet, .hljs-type)) {
    color: var(--code-number);
  }
  code :global(:is(.hljs-title, .hljs-section, .hljs-attr, .hljs-attribute, .hljs-built_in)) {
    color: var(--code-name);
  }
  code :global(:is(.hljs-comment, .hljs-quote)) {
    color: var(--ink-faint);
  }
</style>
