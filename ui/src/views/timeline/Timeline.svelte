<script lang="ts">
  import { ArrowUp, Package, SearchX, X } from "@lucide/svelte";
  import { untrack } from "svelte";
  import { VList, type VListHandle } from "virtua/svelte";
  import { voices } from "$components/proof/Source.svelte";
  import Button from "$components/shared/Button.svelte";
  import Choice from "$components/shared/Choice.svelte";
  import Empty from "$components/shared/Empty.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import SearchField from "$components/shared/SearchField.svelte";
  import EventDialog from "$components/timeline/EventDialog.svelte";
  import EventRow from "$components/timeline/EventRow.svelte";
  import { arrows } from "$lib/arrows";
  import { commands, type Timeline, type TimelineEvent, type Voice } from "$lib/backend";
  import { timeOfDay } from "$lib/format";
  import { clock } from "$lib/state/clock.svelte";
  import { router } from "$lib/state/router.svelte";
  import { attempt } from "$lib/state/toasts.svelte";
  import type { ScreenProps } from "../screens";
  import { keyOf, rowsOf } from "./rows";

  let { project, subject }: ScreenProps = $props();

  const PAGE = 200;
  const options = [
    { value: "all", label: "All" },
    { value: "machine", label: "Proof", icon: voices.machine.icon },
    { value: "claim", label: "Claims", icon: voices.claim.icon },
    { value: "signature", label: "Signed", icon: voices.signature.icon },
  ] as const;

  let search = $state("");
  let voice = $state<Voice | "all">("all");
  let opened = $state.raw<TimelineEvent>();
  let list = $state<VListHandle>();
  let atTop = $state(true);
  let shown = $state.raw<Timeline>();
  let loadingOlder = false;

  const query = $derived({
    limit: PAGE,
    before: null,
    since: null,
    packet: subject ?? null,
    voice: voice === "all" ? null : voice,
    search: search.trim() || null,
  });
  const newest = untrack(() => project.live(() => commands.timeline(project.root, query)));
  const rows = $derived(rowsOf(shown?.events ?? [], clock.now));
  const head = (page?: Timeline) => page?.events[0] && keyOf(page.events[0]);

  // New events wait while the person reads further down, so that nothing moves under them.
  $effect(() => {
    if (atTop) shown = newest.value;
  });
  $effect(() => {
    void query;
    untrack(toTop);
  });

  function toTop() {
    list?.scrollTo(0);
    atTop = true;
  }

  async function onscroll(offset: number) {
    atTop = offset < 8;
    const page = shown;
    if (!list || !page?.older || loadingOlder || list.findItemIndex(offset) < rows.length - PAGE / 2) return;
    loadingOlder = true;
    await attempt(async () => {
      const { events, older } = await commands.timeline(project.root, { ...query, before: page.older });
      if (shown === page) shown = { events: [...page.events, ...events], older };
    });
    loadingOlder = false;
  }
</script>

<div class="tools row">
  <SearchField label="Search the timeline" bind:value={search} />
  {#if subject}
    <Button icon={X} title="Show every packet" onclick={() => router.open(project.root, "timeline")}
      >One packet</Button
    >
  {/if}
  <span class="grow"></span>
  <Choice label="Whose word" {options} bind:value={voice} />
</div>

<Loaded source={newest}>
  {#snippet children({ events })}
    {#if events.length === 0}
      <Empty icon={SearchX} title="No event matches" text="Try fewer words, or another filter." />
    {:else}
      <div class="events" {@attach arrows}>
        <VList bind:this={list} data={rows} getKey={(row) => row.key} itemSize={32} {onscroll}>
          {#snippet children(row)}
            <div class="line">
              {#if row.kind === "day"}
                <h2>{row.title}</h2>
              {:else if row.kind === "packet"}
                <button
                  type="button"
                  class="item"
                  title="Show only this packet"
                  onclick={() => router.open(project.root, "timeline", row.id)}
                >
                  <span class="packet"><Package size={15} /></span>
                  <strong class="clip">{row.title}</strong>
                  <code class="meta">{row.id}</code>
                </button>
              {:else}
                <div class={{ within: row.event.packet }}>
                  <EventRow event={row.event} onclick={() => (opened = row.event)}>
                    <span class="meta fixed">{row.event.actor}</span>
                    <time class="meta fixed" datetime={row.event.time}>{timeOfDay(row.event.time)}</time>
                  </EventRow>
                </div>
              {/if}
            </div>
          {/snippet}
        </VList>
        {#if !atTop && head(newest.value) !== head(shown)}
          <div class="news"><Button look="primary" icon={ArrowUp} onclick={toTop}>New events</Button></div>
        {/if}
      </div>
    {/if}
  {/snippet}
</Loaded>

{#if opened}
  <EventDialog root={project.root} event={opened} onclose={() => (opened = undefined)} />
{/if}

<style>
  .tools,
  .line {
    width: 100%;
    max-width: 1180px;
    margin: 0 auto;
  }
  .tools {
    padding: 16px var(--gutter) 6px;
  }
  .events {
    position: relative;
    flex: 1;
    min-height: 0;
  }
  .line {
    padding: 0 calc(var(--gutter) - 14px);
  }
  .line :global(.item) {
    min-height: 32px;
    padding-block: 4px;
    border-radius: var(--radius);
  }
  h2 {
    margin: 0 14px 6px;
    padding: 12px 0 6px;
    border-bottom: 1px solid var(--line);
  }
  .packet {
    display: grid;
    place-items: center;
    width: 20px;
    color: var(--accent);
  }
  .within {
    margin-left: 23px;
    padding-left: 6px;
    border-left: 1.5px solid var(--line);
  }
  time {
    min-width: 58px;
    text-align: right;
  }
  .news {
    position: absolute;
    top: 8px;
    left: 50%;
    translate: -50%;
  }
</style>
