<!-- @component One packet: its terms, how they stand, its evidence and its changes. -->
<script lang="ts">
  import { ArrowLeft, ArrowUpToLine, History, Pencil, RotateCcw, Trash2 } from "@lucide/svelte";
  import { untrack } from "svelte";
  import Captures from "$components/capture/Captures.svelte";
  import Diff from "$components/diff/Diff.svelte";
  import Criterion from "$components/packet/Criterion.svelte";
  import State from "$components/packet/State.svelte";
  import { standing } from "$components/packet/standing";
  import Evidence, { brief } from "$components/proof/Evidence.svelte";
  import Mark from "$components/proof/Mark.svelte";
  import Refusals from "$components/proof/Refusals.svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Button from "$components/shared/Button.svelte";
  import Disclosure from "$components/shared/Disclosure.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import Menu from "$components/shared/Menu.svelte";
  import Notice from "$components/shared/Notice.svelte";
  import Prompt, { type Asking } from "$components/shared/Prompt.svelte";
  import Section from "$components/shared/Section.svelte";
  import { follow } from "$components/track/follow";
  import { arrows } from "$lib/arrows";
  import { commands, type PacketCard, type PacketView } from "$lib/backend";
  import { relative, words } from "$lib/format";
  import { offer } from "$lib/state/actions.svelte";
  import { clock } from "$lib/state/clock.svelte";
  import type { Project } from "$lib/state/project.svelte";
  import { router } from "$lib/state/router.svelte";
  import { attempt, toasts } from "$lib/state/toasts.svelte";
  import PacketDialog from "./PacketDialog.svelte";

  interface Props {
    project: Project;
    id: string;
    cards: PacketCard[];
    onopen: (id: string) => void;
    onback: () => void;
  }

  let { project, id, cards, onopen, onback }: Props = $props();
  let scroller = $state<HTMLElement>();
  let asking = $state.raw<Asking>();
  let editing = $state(false);

  const SHOWN = 20;
  const detail = untrack(() => project.live(() => commands.packetDetail(project.root, id)));
  const current = $derived(detail.value?.packet.state);
  const reasons: Partial<Record<string, string>> = { blocked: "Blocked", dropped: "Dropped" };

  const related = (packet: PacketView) =>
    [
      ["Comes after", cards.filter((card) => packet.after.includes(card.id))],
      ["Comes before", cards.filter((card) => card.after.includes(packet.id))],
    ] as const;
  const terms = ({ scope, readOnly, tools, seals, records }: PacketView) =>
    [
      ["May change", readOnly ? ["No file"] : scope],
      ["Needs", tools],
      ["Seals", seals],
      ["Must put on record", records.map(words)],
    ].filter(([, items]) => items?.length) as [string, string[]][];

  async function putFirst() {
    const first = cards.find((card) => card.state === "planned");
    if (first?.id !== id) await commands.movePacket(project.root, id, first?.id ?? null);
    project.changed();
    toasts.show({ tone: "good", title: "It is first in the order" });
  }

  const drop: Asking = {
    title: "Drop this packet",
    text: "It is given up, and what comes after it goes ahead without it.",
    label: "Reason",
    verb: "Drop",
    run: async (reason) => follow(project, await commands.dropPacket(project.root, id, reason)),
  };
  const reopen: Asking = {
    title: "Reopen this packet",
    text: "It is planned again, and has to be proven again.",
    label: "Reason",
    verb: "Reopen",
    run: (reason) => commands.reopenPacket(project.root, id, reason).then(() => project.changed()),
  };
  const actions = $derived(
    (
      [
        [current === "planned", "Put first in the order", ArrowUpToLine, () => attempt(putFirst)],
        [true, "Show its timeline", History, () => router.open(project.root, "timeline", id)],
        [current === "done", "Reopen", RotateCcw, () => (asking = reopen)],
        [current !== "done" && current !== "dropped", "Drop", Trash2, () => (asking = drop)],
      ] as const
    ).flatMap(([applies, title, icon, run]) =>
      applies ? [{ id: title, group: "This packet", title, icon, run }] : [],
    ),
  );
  offer(() => [
    ...actions,
    {
      id: "close-packet",
      title: "Back to the packets",
      group: "This packet",
      icon: ArrowLeft,
      keys: "Escape",
      run: onback,
    },
  ]);
</script>

<header class="row">
  <Button look="quiet" icon={ArrowLeft} onclick={onback}>Packets</Button>
  <span class="grow"></span>
  <code class="meta">{id}</code>
  {#if current === "planned"}
    <Button icon={Pencil} onclick={() => (editing = true)}>Edit</Button>
  {/if}
  <Menu label="Packet menu" {actions} />
</header>

<Loaded source={detail}>
  {#snippet children({ packet, evidence, diff })}
    {const ready = $derived(cards.some((card) => card.id === packet.id && card.ready))}
    {const look = $derived(standing({ state: packet.state, ready, imported: packet.importedDone }))}
    <div class="scroller" bind:this={scroller}>
      <div class="page stack">
        <div class="stack">
          <h1 class="wrap">{packet.title}</h1>
          <div class="row meta">
            <Badge tone={look.tone} icon={look.icon}>{look.label}</Badge>
            {#if packet.risk !== "standard"}
              <Badge tone={packet.risk === "critical" ? "bad" : "warn"}>{words(packet.risk)} risk</Badge>
            {/if}
            <span class="clip">
              {[
                packet.phase,
                packet.opened
                  ? `Opened by ${packet.actor} ${relative(packet.opened, clock.now)}`
                  : `Planned ${relative(packet.planned, clock.now)}`,
              ]
                .filter(Boolean)
                .join(" · ")}
            </span>
          </div>
          {#if packet.importedDone}
            <Notice
              title="Done on the word of {packet.origin?.tool}"
              text="Sprag has proven nothing of it."
            />
          {/if}
          {#if packet.reason && packet.state !== "open"}
            <Notice
              tone={packet.state === "dropped" ? "neutral" : "warn"}
              title={reasons[packet.state] ?? "Reopened"}
              text={packet.reason}
            />
          {/if}
          {#if packet.detail}
            <p class="soft wrap detail"><Inline text={packet.detail} /></p>
          {/if}
        </div>

        {#if packet.findings.length > 0}
          <Section title="Why its last try was refused">
            <div class="card"><Refusals findings={packet.findings} /></div>
          </Section>
        {/if}
        <Section title="Criteria">
          <div class="card" {@attach arrows}>
            {#each packet.criteria as criterion}
              <Criterion {criterion} />
            {:else}
              <p class="item soft">
                It has none of its own. The gates, or a run that the agent records, prove it.
              </p>
            {/each}
            {#each terms(packet) as [label, items] (label)}
              <p class="item">
                <span class="soft fixed">{label}</span><span class="wrap">{items.join(", ")}</span>
              </p>
            {/each}
          </div>
        </Section>
        {#each related(packet).filter(([, list]) => list.length) as [title, list] (title)}
          <Section {title} note={list.length > SHOWN ? `The first ${SHOWN} of ${list.length}` : undefined}>
            <div class="card list" {@attach arrows}>
              {#each list.slice(0, SHOWN) as card (card.id)}
                <button type="button" class="item" onclick={() => onopen(card.id)}>
                  <State {card} /><span class="grow clip">{card.title}</span>
                </button>
              {/each}
            </div>
          </Section>
        {/each}
        {#if packet.cites.length > 0}
          <Section title="Notes that it rests on">
            <div class="card list" {@attach arrows}>
              {#each packet.cites as cited (cited.id)}
                <button
                  type="button"
                  class="item"
                  onclick={() => router.open(project.root, "ledger", cited.id)}
                >
                  <span class="grow clip">{cited.text}</span>
                  {#if cited.stale}
                    <Badge tone="warn">No longer holds</Badge>
                  {/if}
                </button>
              {/each}
            </div>
          </Section>
        {/if}
        {#if evidence.length > 0}
          <Section
            title="Evidence"
            note={evidence.length > SHOWN
              ? `The latest ${SHOWN} of ${evidence.length} runs`
              : "The newest first"}
          >
            <div class="card" {@attach arrows}>
              {#each evidence.slice(0, SHOWN) as run (run.id)}
                {const line = $derived([run.command].flat().join(" "))}
                <Disclosure>
                  {#snippet summary()}
                    <Mark state={run.outcome === "passed" ? "passed" : "failed"} />
                    <code class="grow clip">{line}</code>
                    <span class="meta fixed">{brief(run)}</span>
                  {/snippet}
                  <Evidence evidence={run} command={line} />
                </Disclosure>
              {/each}
            </div>
          </Section>
        {/if}
        <Captures {project} packets={[packet.id]} />
        {#if diff?.files.length && scroller}
          <Section title="Changes"><Diff {diff} {scroller} /></Section>
        {/if}
      </div>
    </div>
    {#if editing}
      <PacketDialog {project} {id} track={packet.track ?? "main"} {cards} onclose={() => (editing = false)} />
    {/if}
  {/snippet}
</Loaded>

{#if asking}
  <Prompt {asking} onclose={() => (asking = undefined)} />
{/if}

<style>
  header {
    flex: none;
    padding: 12px var(--gutter) 4px calc(var(--gutter) - 10px);
  }
  .scroller {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow-y: auto;
    overflow-anchor: none;
  }
  .page {
    --gap: 22px;
    max-width: 1020px;
    margin: 0 auto;
    padding: 10px var(--gutter) 32px;
  }
  .page > :global(*) {
    --gap: 10px;
  }
  .detail {
    max-width: 76ch;
    white-space: pre-line;
  }
</style>
