<!-- @component A diff that flows on from the page above it, and draws only the rows in view. -->
<script lang="ts">
  import { ChevronDown, ChevronRight, Files } from "@lucide/svelte";
  import { tick } from "svelte";
  import { SvelteSet } from "svelte/reactivity";
  import { Virtualizer, type VirtualizerHandle, VList } from "virtua/svelte";
  import Disclosure from "$components/shared/Disclosure.svelte";
  import type { Diff, FileDiff } from "$lib/backend";
  import { plural } from "$lib/format";
  import { offer } from "$lib/state/actions.svelte";
  import FileLabel from "./FileLabel.svelte";
  import Line from "./Line.svelte";
  import { rowsOf } from "./rows";
  import Size from "./Size.svelte";

  /** `scroller` is the page's scrolling box. It must be positioned, so that offsets count from it. */
  let { diff, scroller }: { diff: Diff; scroller: HTMLElement } = $props();

  const folded = new SvelteSet<string>();
  const rows = $derived(diff.files.flatMap((file) => rowsOf(file, folded.has(file.path))));

  let list = $state<VirtualizerHandle>();
  let startMargin = $state(0);
  let offset = $state(0);
  const topIndex = $derived(list && offset > startMargin ? list.findItemIndex(offset + 1) : -1);
  const top = $derived(rows[topIndex]);

  function measure(box: HTMLElement) {
    const observer = new ResizeObserver(() => (startMargin = box.offsetTop));
    for (const part of scroller.children) observer.observe(part);
    return () => observer.disconnect();
  }

  /** Scrolls to a file, or to a line of it on either side. */
  export async function show(path: string, line?: number | null) {
    folded.delete(path);
    await tick();
    const header = rows.findIndex((row) => row.file.path === path);
    const exact = rows.findIndex(
      (row) =>
        row.file.path === path && row.kind === "line" && (row.line.newNumber ?? row.line.oldNumber) === line,
    );
    if (header >= 0)
      list?.scrollToIndex(exact >= 0 ? exact : header, { align: exact >= 0 ? "center" : "start" });
  }

  async function fold({ path }: FileDiff) {
    const reading = top?.file.path === path;
    if (!folded.delete(path)) folded.add(path);
    await tick();
    if (reading) list?.scrollToIndex(rows.findIndex((row) => row.file.path === path));
  }

  function step(by: number) {
    const file = diff.files[(top ? diff.files.indexOf(top.file) : -1) + by];
    if (file) show(file.path);
  }

  offer(() => [
    { id: "next-file", title: "Next file", group: "Diff", icon: Files, keys: "N", run: () => step(1) },
    {
      id: "previous-file",
      title: "Previous file",
      group: "Diff",
      icon: Files,
      keys: "P",
      run: () => step(-1),
    },
  ]);
</script>

{#snippet header(file: FileDiff)}
  {const open = $derived(!folded.has(file.path))}
  {const Chevron = $derived(open ? ChevronDown : ChevronRight)}
  <button type="button" class={["header row", { open }]} aria-expanded={open} onclick={() => fold(file)}>
    <Chevron size={14} />
    <FileLabel {file} />
  </button>
{/snippet}

<div class="card index">
  <Disclosure>
    {#snippet summary()}
      <Files size={16} class="soft" />
      <strong>{plural(diff.files.length + diff.unlistedFiles, "file")} changed</strong>
      <span class="meta grow"
        >{diff.unlistedFiles ? `${diff.unlistedFiles.toLocaleString()} not listed` : ""}</span
      >
      <Size files={diff.files} />
    {/snippet}
    <div style:height="{Math.min(diff.files.length, 10) * 28}px">
      <VList data={diff.files} getKey={(file) => file.path} itemSize={28}>
        {#snippet children(file)}
          <button type="button" class="jump row" onclick={() => show(file.path)}><FileLabel {file} /></button>
        {/snippet}
      </VList>
    </div>
  </Disclosure>
</div>

<div class="diff" {@attach measure}>
  <div class="pinned">
    {#if top && top.kind !== "end"}
      {@render header(top.file)}
    {/if}
  </div>
  <Virtualizer
    bind:this={list}
    data={rows}
    getKey={(row) => row.key}
    itemSize={20}
    bufferSize={800}
    scrollRef={scroller}
    {startMargin}
    onscroll={(now) => (offset = now)}
  >
    {#snippet children(row)}
      {#if row.kind === "line"}
        <Line line={row.line} tokens={row.tokens()} />
      {:else if row.kind === "note"}
        <p class="note meta">{row.text}</p>
      {:else if row.kind === "header"}
        {@render header(row.file)}
      {:else}
        <div class={["end", { open: !folded.has(row.file.path) }]}></div>
      {/if}
    {/snippet}
  </Virtualizer>
</div>

<style>
  .index {
    margin-bottom: 4px;
  }
  .jump {
    width: 100%;
    height: 28px;
    padding-right: 24px;
    outline-offset: -2px;
  }
  .jump:hover {
    color: var(--accent);
  }
  /* The list turns the pointer off at each scroll and on after it, which would restyle every row twice. */
  .diff > :global(:last-child) {
    /* biome-ignore lint/complexity/noImportantStyles: it must beat an inline style */
    pointer-events: auto !important;
  }
  .pinned {
    position: sticky;
    z-index: 1;
    top: 0;
    height: 0;
  }
  .header {
    width: 100%;
    height: 36px;
    padding: 0 14px;
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    outline-offset: -2px;
    background: var(--sunken);
  }
  .header.open {
    border-radius: var(--radius-lg) var(--radius-lg) 0 0;
  }
  .pinned .header {
    border-top: 0;
    border-radius: 0;
    box-shadow: var(--shadow-sm);
  }
  .note {
    padding: 3px 12px 3px 112px;
    border-inline: 1px solid var(--line);
    background: var(--sunken);
  }
  .end {
    height: 12px;
  }
  .end.open {
    height: 18px;
  }
  .end.open::before {
    display: block;
    height: 6px;
    border: 1px solid var(--line);
    border-top: 0;
    border-radius: 0 0 var(--radius-lg) var(--radius-lg);
    background: var(--card);
    content: "";
  }
</style>
