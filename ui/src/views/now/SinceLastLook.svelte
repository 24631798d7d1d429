<script lang="ts">
  import { untrack } from "svelte";
  import Ago from "$components/shared/Ago.svelte";
  import Button from "$components/shared/Button.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Section from "$components/shared/Section.svelte";
  import EventDialog from "$components/timeline/EventDialog.svelte";
  import EventRow from "$components/timeline/EventRow.svelte";
  import { arrows } from "$lib/arrows";
  import { commands, type TimelineEvent } from "$lib/backend";
  import { plural } from "$lib/format";
  import { router } from "$lib/state/router.svelte";
  import { attempt } from "$lib/state/toasts.svelte";
  import type { NowProps } from "./sections";

  let { project }: NowProps = $props();
  let opened = $state.raw<TimelineEvent>();
  let focused = $state(document.hasFocus());

  const [COUNTED, LISTED] = [200, 7];
  const counted = [
    ["packet.completed", "packet done", "packets done"],
    ["packet.refused", "refusal", "refusals"],
    ["packet.blocked", "packet blocked", "packets blocked"],
    ["request.decided", "decision", "decisions"],
    ["request.filed", "request", "requests"],
  ] as const;

  // Fixed for this visit, so that what is new does not fade while the person reads it.
  const since = untrack(() => project.lastLooked);
  const isNew = ({ time }: TimelineEvent) => !since || Date.parse(time) > Date.parse(since);
  const query = { limit: COUNTED, before: null, since: null, packet: null, voice: null, search: null };
  const recent = untrack(() => project.live(() => commands.timeline(project.root, query)));
  const events = $derived(recent.value?.events ?? []);
  const news = $derived(events.filter(isNew));
  const summary = $derived.by(() => {
    const parts = counted.flatMap(([type, one, many]) => {
      const count = news.filter((event) => event.type === type).length;
      return count ? [plural(count, one, many)] : [];
    });
    const text = parts.join(", ") || (news.length ? plural(news.length, "event") : "Nothing new");
    return news.length === events.length && recent.value?.older ? `At least ${text}` : text;
  });

  $effect(() => {
    const newest = events[0]?.time;
    if (!focused || !newest || newest === project.lastLooked) return;
    project.lastLooked = newest;
    attempt(() => commands.markLooked(project.root, newest));
  });
</script>

<svelte:window onfocus={() => (focused = true)} onblur={() => (focused = false)} />

<Section title="Since you last looked" note={recent.value && summary}>
  {#snippet actions()}
    <Button look="quiet" onclick={() => router.open(project.root, "timeline")}>See all</Button>
  {/snippet}
  <Problem failure={recent.failure} />
  {#if events.length > 0}
    <div class="card list" {@attach arrows}>
      {#each events.slice(0, LISTED) as event, index (`${event.entry}:${event.position}`)}
        {#if index === news.length}
          <p class="earlier meta row">Earlier</p>
        {/if}
        <EventRow {event} onclick={() => (opened = event)}><Ago time={event.time} /></EventRow>
      {/each}
    </div>
  {/if}
</Section>

{#if opened}
  <EventDialog root={project.root} event={opened} onclose={() => (opened = undefined)} />
{/if}

<style>
  .earlier {
    padding: 4px 14px;
  }
  .earlier::after {
    flex: 1;
    border-top: 1px solid var(--line);
    content: "";
  }
</style>
