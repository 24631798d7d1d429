<script lang="ts">
  import Ago from "$components/shared/Ago.svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import type { Note } from "$lib/backend";
  import { words } from "$lib/format";
  import { kinds, stateTones } from "./kinds";

  let { note, onclick }: { note: Note; onclick: () => void } = $props();
  const kind = $derived(kinds[note.kind]);
</script>

<button type="button" class="item" {onclick}>
  <span class="kind meta row"><kind.icon size={14} />{kind.label}</span>
  <svelte:element this={note.current ? "span" : "del"} class="grow wrap text"
    ><Inline text={note.text} /></svelte:element
  >
  {#each note.tags.slice(0, 2) as tag (tag)}
    <span class="meta clip tag">#{tag}</span>
  {/each}
  {#if !note.current}
    <Badge>{note.supersededBy ? "Superseded" : "Withdrawn"}</Badge>
  {:else if note.state}
    <Badge tone={stateTones[note.state]}>{words(note.state)}</Badge>
  {:else if note.promoted}
    <Badge tone="accent">Now a rule</Badge>
  {/if}
  <span class="time"><Ago time={note.time} /></span>
</button>

<style>
  .item {
    align-items: baseline;
  }
  .kind {
    flex: none;
    align-self: start;
    width: 104px;
    height: 20px;
    gap: 6px;
  }
  .text {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  del {
    color: var(--ink-faint);
  }
  .tag {
    max-width: 90px;
  }
  .time {
    flex: none;
    min-width: 84px;
    text-align: right;
  }
</style>
