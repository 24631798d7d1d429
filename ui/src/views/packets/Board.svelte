<script lang="ts">
  import { ArrowDown, ArrowUp, Signature } from "@lucide/svelte";
  import { VList } from "virtua/svelte";
  import State from "$components/packet/State.svelte";
  import { standing } from "$components/packet/standing";
  import Badge from "$components/shared/Badge.svelte";
  import Button from "$components/shared/Button.svelte";
  import { commands, type PacketCard } from "$lib/backend";
  import { words } from "$lib/format";
  import { groupBy } from "$lib/group";
  import type { Project } from "$lib/state/project.svelte";
  import { attempt } from "$lib/state/toasts.svelte";

  interface Props {
    project: Project;
    cards: PacketCard[];
    matches: (card: PacketCard) => boolean;
    onopen: (id: string) => void;
  }

  let { project, cards, matches, onopen }: Props = $props();

  const lanes = {
    Waiting: "Nothing waits on other work.",
    Ready: "Nothing can be started now.",
    "In hand": "No packet is open.",
    Done: "Nothing is done yet.",
  };
  function lane({ state, ready }: PacketCard): keyof typeof lanes {
    if (state === "planned") return ready ? "Ready" : "Waiting";
    return state === "open" || state === "blocked" ? "In hand" : "Done";
  }
  const filled = $derived(new Map<string, PacketCard[]>(groupBy(cards.filter(matches), lane)));

  /** Moves a card past its neighbour in the lane. */
  function move(list: PacketCard[], index: number, by: -1 | 1) {
    const [card, neighbour] = [list[index], list[index + by]];
    if (card?.state !== "planned" || !neighbour) return;
    const following = cards[cards.indexOf(neighbour) + 1];
    const before = by < 0 ? neighbour : following?.state === "planned" ? following : undefined;
    attempt(() =>
      commands.movePacket(project.root, card.id, before?.id ?? null).then(() => project.changed()),
    );
  }

  function onkeydown(event: KeyboardEvent, list: PacketCard[], index: number) {
    const by = ({ ArrowUp: -1, ArrowDown: 1 } as const)[event.key];
    if (!by) return;
    event.preventDefault();
    if (event.altKey) move(list, index, by);
    else document.getElementById(`card-${list[index + by]?.id}`)?.focus();
  }
</script>

<div class="board">
  {#each Object.entries(lanes) as [title, empty] (title)}
    {const list = $derived(filled.get(title) ?? [])}
    <section aria-label={title}>
      <h2 class="row">{title} <span class="meta">{list.length.toLocaleString()}</span></h2>
      {#if list.length === 0}
        <p class="meta">{cards.some((card) => lane(card) === title) ? "No match." : empty}</p>
      {:else}
        <VList data={list} getKey={(card) => card.id} itemSize={70}>
          {#snippet children(card, index)}
            <div class="slot">
              <button
                type="button"
                id="card-{card.id}"
                class={["ticket", card.state]}
                onclick={() => onopen(card.id)}
                onkeydown={(event) => onkeydown(event, list, index)}
              >
                <span class="title wrap">{card.title}</span>
                {#if card.reason && card.state !== "open"}
                  <span class="meta title wrap">{card.reason}</span>
                {/if}
                <span class="facts row meta">
                  <State {card} />
                  <span class="grow clip"
                    >{card.imported ? "Imported" : (card.phase ?? standing(card).label)}</span
                  >
                  {#if card.risk !== "standard"}
                    <Badge tone={card.risk === "critical" ? "bad" : "warn"}>{words(card.risk)}</Badge>
                  {/if}
                  {#if card.signed && card.risk !== "critical"}
                    <span class="row" role="img" aria-label="You sign it off" title="You sign it off"
                      ><Signature size={13} /></span
                    >
                  {/if}
                </span>
              </button>
              {#if card.state === "planned" && list.length > 1}
                <span class="order row">
                  <Button
                    look="quiet"
                    icon={ArrowUp}
                    tabindex={-1}
                    aria-label="Move up: {card.title}"
                    title="Move up (Alt+↑)"
                    disabled={index === 0}
                    onclick={() => move(list, index, -1)}
                  />
                  <Button
                    look="quiet"
                    icon={ArrowDown}
                    tabindex={-1}
                    aria-label="Move down: {card.title}"
                    title="Move down (Alt+↓)"
                    disabled={index === list.length - 1}
                    onclick={() => move(list, index, 1)}
                  />
                </span>
              {/if}
            </div>
          {/snippet}
        </VList>
      {/if}
    </section>
  {/each}
</div>

<style>
  .board {
    display: grid;
    flex: 1;
    grid-template-columns: repeat(4, minmax(0, 1fr));
    gap: 8px;
    min-height: 0;
    padding: 0 var(--gutter) 16px;
  }
  section {
    display: flex;
    flex-direction: column;
    min-height: 0;
    padding-bottom: 4px;
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    background: var(--sunken);
  }
  h2 {
    flex: none;
    padding: 9px 12px 5px;
  }
  h2 span {
    font-weight: 400;
  }
  p {
    padding: 4px 12px;
  }
  .slot {
    position: relative;
    padding: 3px 6px;
  }
  .ticket {
    display: flex;
    flex-direction: column;
    gap: 5px;
    width: 100%;
    padding: 8px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    box-shadow: var(--shadow-sm);
  }
  .ticket:hover {
    border-color: var(--line-strong);
  }
  .ticket.open {
    border-color: var(--accent);
  }
  .title {
    display: -webkit-box;
    overflow: hidden;
    line-height: 1.35;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
  .dropped .title:first-child {
    color: var(--ink-faint);
    text-decoration: line-through;
  }
  .facts {
    gap: 6px;
    width: 100%;
  }
  .order {
    position: absolute;
    right: 9px;
    bottom: 6px;
    gap: 0;
    border-radius: var(--radius);
    background: var(--card);
    opacity: 0;
  }
  .slot:hover .order {
    opacity: 1;
  }
</style>
