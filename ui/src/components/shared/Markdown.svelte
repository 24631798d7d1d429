<!-- @component Markdown built as elements from its tokens: HTML in it stays text, and links go nowhere. -->
<script lang="ts">
  import { Lexer, type MarkedToken, type Token } from "marked";

  let { text }: { text: string } = $props();

  const tokens = $derived(Lexer.lex(text.replace(/^\uFEFF/, "").replace(/<!--.*?-->/gs, "")));
  // No extension is loaded, so there are no other kinds.
  const known = (list: Token[]) => list as MarkedToken[];
  const plain: Partial<Record<string, string>> = {
    paragraph: "p",
    blockquote: "blockquote",
    strong: "strong",
    em: "em",
    del: "del",
    list_item: "li",
  };
</script>

{#snippet nodes(list: Token[])}
  {#each known(list) as token}
    {#if token.type === "heading"}
      <svelte:element this={token.depth === 1 ? "h2" : "h3"}>{@render nodes(token.tokens)}</svelte:element>
    {:else if token.type === "list"}
      <svelte:element this={token.ordered ? "ol" : "ul"}>{@render nodes(token.items)}</svelte:element>
    {:else if token.type === "code"}
      <pre>{token.text}</pre>
    {:else if token.type === "table"}
      <pre>{token.raw}</pre>
    {:else if token.type === "codespan"}
      <code>{token.text}</code>
    {:else if token.type === "hr"}
      <hr>
    {:else if "tokens" in token && token.tokens}
      <svelte:element this={plain[token.type] ?? "span"}>{@render nodes(token.tokens)}</svelte:element>
    {:else}
      {"text" in token ? token.text : token.raw}
    {/if}
  {/each}
{/snippet}

<div class="markdown wrap">{@render nodes(tokens)}</div>

<style>
  .markdown {
    color: var(--ink-soft);
    font-size: 14px;
    line-height: 1.6;
    cursor: text;
  }
  .markdown :global(:is(h2, h3)) {
    margin: 20px 0 4px;
    color: var(--ink);
  }
  .markdown :global(h2) {
    font-size: 18px;
    letter-spacing: -0.01em;
  }
  .markdown :global(:is(p, ul, ol, pre, blockquote)) {
    margin-bottom: 8px;
    white-space: normal;
  }
  .markdown :global(:is(ul, ol)) {
    padding-left: 20px;
  }
  .markdown :global(blockquote) {
    padding-left: 12px;
    border-left: 2px solid var(--line-strong);
  }
  .markdown > :global(:first-child) {
    margin-top: 0;
  }
  .markdown pre {
    padding: 8px 12px;
    overflow-x: auto;
    border-radius: var(--radius);
    background: var(--sunken);
    white-space: pre;
  }
  hr {
    margin: 16px 0;
    border: 0;
    border-top: 1px solid var(--line);
  }
</style>
