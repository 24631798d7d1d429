<script lang="ts">
  import { Columns3, Lightbulb, Network, PackagePlus, Plus, Workflow } from "@lucide/svelte";
  import { untrack } from "svelte";
  import Button from "$components/shared/Button.svelte";
  import Choice from "$components/shared/Choice.svelte";
  import Empty from "$components/shared/Empty.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import SearchField from "$components/shared/SearchField.svelte";
  import { commands, type PacketCard } from "$lib/backend";
  import { offer } from "$lib/state/actions.svelte";
  import { router } from "$lib/state/router.svelte";
  import type { ScreenProps } from "../screens";
  import Backlog from "./Backlog.svelte";
  import Board from "./Board.svelte";
  import Detail from "./Detail.svelte";
  import Graph from "./Graph.svelte";
  import PacketDialog from "./PacketDialog.svelte";
  import Portfolio from "./Portfolio.svelte";
  import TrackBar from "./TrackBar.svelte";

  /** `subject` is a view's name, or the id of a packet to lay over the view. */
  let { project, subject }: ScreenProps = $props();

  const views = [
    { value: "board", label: "Board", icon: Columns3 },
    { value: "graph", label: "Graph", icon: Workflow },
    { value: "backlog", label: "Backlog", icon: Lightbulb },
    { value: "workstreams", label: "Workstreams", icon: Network },
  ] as const;

  let view = $state<(typeof views)[number]["value"]>("board");
  /** Null follows the active one. */
  let track = $state<string | null>(null);
  let search = $state("");
  let adding = $state(false);

  const named = $derived(views.find(({ value }) => value === (subject ?? "board"))?.value);
  $effect.pre(() => {
    if (named) view = named;
  });
  const board = untrack(() => project.live(() => commands.board(project.root, track)));
  const showsPackets = $derived(view === "board" || view === "graph");
  const words = $derived(search.toLowerCase().split(/\s+/).filter(Boolean));
  const matches = ({ title, id, phase }: PacketCard) =>
    words.every((word) => id.startsWith(word) || `${title} ${phase ?? ""}`.toLowerCase().includes(word));
  const open = (what: string) => router.open(project.root, "packets", what);
  const add = () => (adding = true);
  const mayAdd = $derived(board.value !== undefined && board.value.track.state !== "archived");

  offer(() => [
    ...views.map(({ value, label, icon }) => ({
      id: `view:${value}`,
      title: label,
      group: "Packets",
      icon,
      run: () => open(value),
    })),
    ...(mayAdd
      ? [{ id: "add-packet", title: "Add a packet", group: "Packets", icon: Plus, keys: "A", run: add }]
      : []),
  ]);
</script>

<div class="screen">
  <!-- It stays beneath an opened packet, so that the way back finds it scrolled as it was. -->
  <div class={["layer", { covered: !named }]} inert={!named}>
    <div class="tools row">
      <Choice label="View" options={views} bind:value={() => view, open} />
      <span class="grow"></span>
      {#if showsPackets}
        <div class="find"><SearchField label="Find a packet" bind:value={search} /></div>
        <Button icon={Plus} disabled={!mayAdd} onclick={add}>Add packet</Button>
      {/if}
    </div>
    {#if view === "backlog"}
      <Backlog {project} />
    {:else if view === "workstreams"}
      <Portfolio {project} />
    {:else}
      <Loaded source={board}>
        {#snippet children({ track: shown, cards })}
          <TrackBar {project} {shown} onchoose={(id) => (track = id)} />
          {#if cards.length === 0}
            <Empty
              icon={PackagePlus}
              title="No packets on this track"
              text="Plan the work yourself, start from a template, or ask your agent to break it down with `sprag packet plan`."
            >
              <Button look="primary" disabled={!mayAdd} onclick={add}>Add a packet</Button>
              <Button onclick={() => router.go({ page: "templates", root: project.root })}
                >Browse templates</Button
              >
            </Empty>
          {:else if view === "graph"}
            <Graph {cards} {matches} onopen={open} />
          {:else}
            <Board {project} {cards} {matches} onopen={open} />
          {/if}
        {/snippet}
      </Loaded>
    {/if}
  </div>
  {#if subject && !named}
    {#key subject}
      <div class="layer">
        <Detail
          {project}
          id={subject}
          cards={board.value?.cards ?? []}
          onopen={open}
          onback={() => open(view)}
        />
      </div>
    {/key}
  {/if}
</div>

{#if adding && board.value}
  <PacketDialog
    {project}
    track={board.value.track.id}
    cards={board.value.cards}
    onclose={() => (adding = false)}
  />
{/if}

<style>
  .screen {
    position: relative;
    flex: 1;
    min-height: 0;
  }
  .layer {
    position: absolute;
    inset: 0;
    display: flex;
    flex-direction: column;
  }
  .covered {
    visibility: hidden;
  }
  .tools {
    flex: none;
    padding: 14px var(--gutter) 0;
  }
  .find {
    flex: 0 1 220px;
    min-width: 0;
  }
  .find > :global(*) {
    width: 100%;
  }
</style>
