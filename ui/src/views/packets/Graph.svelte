<!-- @component Which packet comes after which, from the top down. It draws only what is in view. -->
<script lang="ts">
  import { Workflow } from "@lucide/svelte";
  import { untrack } from "svelte";
  import State from "$components/packet/State.svelte";
  import Empty from "$components/shared/Empty.svelte";
  import type { PacketCard } from "$lib/backend";
  import { plural } from "$lib/format";
  import { type Edge, HEIGHT, layOut, pathOf, type Spot, WIDTH } from "./layout";

  interface Props {
    cards: PacketCard[];
    matches: (card: PacketCard) => boolean;
    onopen: (id: string) => void;
  }

  let { cards, matches, onopen }: Props = $props();

  /** What is drawn changes only when the view moves this far. */
  const STEP = 300;
  const MAX_EDGES = 600;
  let scroller = $state<HTMLElement>();
  let [across, down, wide, tall] = $state([0, 0, 0, 0]);
  let pointed = $state<string>();

  const graph = $derived(layOut(cards));
  const left = $derived(Math.max(0, (across - 1) * STEP));
  const top = $derived(Math.max(0, (down - 1) * STEP));
  const right = $derived(Math.min(graph.width, left + wide + 3 * STEP));
  const bottom = $derived(Math.min(graph.height, top + tall + 3 * STEP));
  const inView = ({ x, y }: Spot) => x > left - WIDTH && x < right + WIDTH && y > top - HEIGHT && y < bottom;
  const nodes = $derived(graph.nodes.filter(inView));
  const edges = $derived(graph.edges.filter(({ spots }) => spots.some(inView)).slice(0, MAX_EDGES));
  const touches = ({ from, to }: Edge) => from.id === pointed || to.id === pointed;

  // Goes to what is searched for, or else to where the work is; never because the files changed.
  const sought = $derived.by(() => {
    const found = graph.nodes.filter(({ card }) => card && matches(card));
    return found.length < graph.nodes.length ? found[0]?.card?.id : undefined;
  });
  $effect(() => {
    const wanted = (card?: PacketCard) =>
      sought ? card?.id === sought : card?.state === "open" || card?.ready;
    void sought;
    const spot = untrack(() => graph.nodes.find(({ card }) => wanted(card)));
    if (spot) scroller?.scrollTo(spot.x - scroller.clientWidth / 2, spot.y - scroller.clientHeight / 2);
  });

  function onscroll() {
    across = Math.floor((scroller?.scrollLeft ?? 0) / STEP);
    down = Math.floor((scroller?.scrollTop ?? 0) / STEP);
  }
</script>

{#if graph.nodes.length === 0}
  <Empty
    icon={Workflow}
    title="No packet waits for another"
    text="Edit a packet to say what it comes after."
  />
{:else}
  <div class="frame">
    <div class="scroller" bind:this={scroller} bind:clientWidth={wide} bind:clientHeight={tall} {onscroll}>
      <div class="canvas" style:width="{graph.width}px" style:height="{graph.height}px">
        <svg
          aria-hidden="true"
          style:left="{left}px"
          style:top="{top}px"
          width={Math.max(0, right - left)}
          height={Math.max(0, bottom - top)}
        >
          <marker id="arrow" markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="6" refX="4" refY="5">
            <path class="head" d="M0 0h8L4 5z" />
          </marker>
          <g transform="translate({-left} {-top})">
            {#each edges as edge (edge.from.id + edge.to.id)}
              <path class={["edge", { lit: touches(edge) }]} d={pathOf(edge)} marker-end="url(#arrow)" />
            {/each}
          </g>
        </svg>
        {#each nodes as { card, x, y } (card?.id)}
          {#if card}
            <button
              type="button"
              class={["node row", card.state, { ready: card.ready, faded: !matches(card) }]}
              style:left="{x - WIDTH / 2}px"
              style:top="{y}px"
              style:width="{WIDTH}px"
              style:height="{HEIGHT}px"
              title={card.title}
              onclick={() => onopen(card.id)}
              onpointerenter={() => (pointed = card.id)}
              onpointerleave={() => (pointed = undefined)}
              onfocus={() => (pointed = card.id)}
            >
              <State {card} />
              <span class="title grow wrap">{card.title}</span>
            </button>
          {/if}
        {/each}
      </div>
    </div>
    {#if graph.loose > 0}
      <p class="meta">Not shown: {plural(graph.loose, "packet")} with nothing before or after.</p>
    {/if}
  </div>
{/if}

<style>
  .frame {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    margin: 0 var(--gutter) 16px;
    overflow: hidden;
    border-radius: var(--radius-lg);
    background: var(--sunken);
  }
  .scroller {
    flex: 1;
    overflow: auto;
  }
  .canvas {
    position: relative;
    margin: 0 auto;
  }
  .canvas > svg,
  .node {
    position: absolute;
  }
  .edge {
    fill: none;
    stroke: var(--ink-faint);
    stroke-opacity: 0.5;
    stroke-width: 1.25;
  }
  .lit {
    stroke: var(--accent);
    stroke-opacity: 1;
    stroke-width: 2;
  }
  .head {
    fill: var(--ink-faint);
  }
  .node {
    padding: 0 10px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--card);
    box-shadow: var(--shadow-sm);
  }
  .node:hover,
  .open,
  .ready {
    border-color: var(--accent);
  }
  .done,
  .dropped {
    border-color: var(--line);
    color: var(--ink-soft);
  }
  .faded {
    opacity: 0.35;
  }
  .title {
    display: -webkit-box;
    overflow: hidden;
    font-size: var(--text-sm);
    line-height: 1.3;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .dropped .title {
    text-decoration: line-through;
  }
  p {
    padding: 6px 12px;
    border-top: 1px solid var(--line);
  }
</style>
