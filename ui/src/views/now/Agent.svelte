<script lang="ts" module>
  import type { DriveChoices } from "$lib/backend";

  const lastChoices = new Map<string, DriveChoices>();
</script>

<script lang="ts">
  import { Bot, Pause, Play, Square, TriangleAlert } from "@lucide/svelte";
  import { untrack } from "svelte";
  import Directives from "$components/agent/Directives.svelte";
  import StartDrive from "$components/agent/StartDrive.svelte";
  import { stops } from "$components/agent/stops";
  import Transcript from "$components/agent/Transcript.svelte";
  import { detail, inBrief, total } from "$components/agent/usage";
  import Mark, { type MarkState } from "$components/proof/Mark.svelte";
  import Ago from "$components/shared/Ago.svelte";
  import Button from "$components/shared/Button.svelte";
  import Disclosure from "$components/shared/Disclosure.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Section from "$components/shared/Section.svelte";
  import {
    type AgentUsage,
    commands,
    type DriveOffer,
    type DriveOrder,
    type PacketState,
  } from "$lib/backend";
  import { plural, relative } from "$lib/format";
  import { offer } from "$lib/state/actions.svelte";
  import { clock } from "$lib/state/clock.svelte";
  import { Drive } from "$lib/state/drive.svelte";
  import { attempt } from "$lib/state/toasts.svelte";
  import type { NowProps } from "./sections";

  let { project }: NowProps = $props();

  const drive = untrack(() => new Drive(project));
  const job = $derived(project.job("drive"));
  let offered = $state.raw<DriveOffer>();

  const {
    running,
    order,
    cutOff,
    lines = [],
  } = $derived(drive.news ?? ({} as Partial<NonNullable<typeof drive.news>>));
  const recorded = $derived(drive.record.value?.last);
  // Until a new drive has something to record, the log's last one is an earlier one.
  const last = $derived(running && recorded?.stop ? undefined : recorded);
  const stop = $derived(cutOff ? undefined : last?.stop);
  const working = $derived(running?.working ?? []);
  const rested = $derived(
    last?.packets.filter(({ packet }) => working.every((it) => it.packet !== packet)) ?? [],
  );
  const used = $derived(running && total([running.usage, ...working.map(({ usage }) => usage)]));

  const interleaved = $derived.by(() => {
    const turns = lines.map(({ packet }) => packet).filter((it, at, all) => it && it !== all[at - 1]);
    return new Set(turns).size < turns.length;
  });

  const marks: Record<PacketState, MarkState> = {
    done: "proven",
    open: "missing",
    planned: "missing",
    blocked: "broken",
    dropped: "skipped",
  };
  const head = $derived.by(() => {
    if (stop) return { ...stops[stop.reason], text: stop.message };
    const text = "The last drive was cut off. Start again to go on from where it was.";
    if (cutOff) return { title: "Ended without warning", icon: TriangleAlert, tone: "warn", text };
    return {
      title: "No agent is working",
      icon: Bot,
      tone: "neutral",
      text: "Start one to work through the plan while you are away.",
    };
  });

  const ask = () => attempt(async () => (offered = await commands.driveOffer(project.root)));
  const give = (order: DriveOrder) => attempt(() => commands.orderDrive(project.root, order));

  function start(choices: DriveChoices) {
    offered = undefined;
    lastChoices.set(project.root, choices);
    job.start((reporter) => commands.drive(project.root, choices, reporter));
  }

  offer(() =>
    running
      ? [
          {
            id: "pause-drive",
            title: "Pause the agent",
            group: "Agent",
            icon: Pause,
            run: () => give("pause"),
          },
          {
            id: "stop-drive",
            title: "Stop the agent",
            group: "Agent",
            icon: Square,
            run: () => give("stop"),
          },
        ]
      : [{ id: "start-drive", title: "Start an agent…", group: "Agent", icon: Play, run: ask }],
  );
</script>

{#snippet packetRow(id: string, mark: MarkState, title: string, note: string, usage: AgentUsage)}
  <div class="item">
    <Mark state={mark} />
    {#if interleaved}
      <code class="meta">{id.slice(0, 5)}</code>
    {/if}
    <span class="grow clip">{title} <span class="meta note">{note}</span></span>
    <span class="meta fixed" title={detail(usage)}>{inBrief(usage)}</span>
  </div>
{/snippet}

{#snippet details()}
  {#if working.length + rested.length > 0}
    <div class="list packets">
      {#each working as { packet, title, doing, usage } (packet)}
        {@render packetRow(
          packet,
          "running",
          title,
          doing,
          total([usage, last?.packets.find((it) => it.packet === packet)?.usage]),
        )}
      {/each}
      {#each rested.toReversed() as { packet, title, state, sittings, usage } (packet)}
        {@render packetRow(
          packet,
          marks[state],
          title,
          sittings > 1 ? plural(sittings, "attempt") : "",
          usage,
        )}
      {/each}
    </div>
  {/if}
  {#if lines.length > 0}
    <Transcript {lines} labelled={interleaved} />
  {/if}
{/snippet}

<Section title="Agent">
  <Problem
    failure={(stop?.message === job.failure?.message ? undefined : job.failure) ?? drive.record.failure}
  />
  <div class="card">
    <div class="item head">
      {#if running}
        <span class="icon" data-tone="accent"><Bot size={16} /></span>
        <div class="grow wrap">
          <h3>
            {order === "stop" ? "Stopping" : order === "pause" ? "Pausing after this attempt" : "Working"}
          </h3>
          <p class="meta">
            {[
              `Started ${relative(running.began, clock.now)}`,
              `${running.done} done, ${running.maxPackets} at most`,
              used && inBrief(used),
            ]
              .filter(Boolean)
              .join(" · ")}
          </p>
        </div>
        <Button icon={Pause} disabled={order !== null} onclick={() => give("pause")}>Pause</Button>
        <Button icon={Square} busy={order === "stop"} onclick={() => give("stop")}>Stop</Button>
      {:else}
        <span class="icon" data-tone={head.tone}><head.icon size={16} /></span>
        <div class="grow wrap">
          <div class="row">
            <h3>{head.title}</h3>
            {#if stop && last}
              <Ago time={last.time} />
            {/if}
          </div>
          <p class="meta"><Inline text={head.text} /></p>
          {#if stop?.hint}
            <p class="meta"><Inline text={stop.hint} /></p>
          {/if}
        </div>
        <Button icon={Play} busy={job.busy} onclick={ask}>Start</Button>
      {/if}
    </div>
    {#if running}
      {@render details()}
    {:else if rested.length > 0}
      <Disclosure>
        {#snippet summary()}
          <span class="grow soft indent">
            {rested.filter(({ state }) => state === "done").length} of {plural(rested.length, "packet")} done
          </span>
          <span class="meta fixed">{inBrief(total(rested.map((it) => it.usage)))}</span>
        {/snippet}
        <div class="card">{@render details()}</div>
      </Disclosure>
    {/if}
    <Directives {project} />
  </div>
</Section>

{#if offered}
  <StartDrive
    offer={offered}
    earlier={lastChoices.get(project.root)}
    onstart={start}
    onclose={() => (offered = undefined)}
  />
{/if}

<style>
  .head {
    align-items: flex-start;
    padding-block: 12px;
  }
  .icon {
    display: flex;
    margin-top: 2px;
    color: var(--tone);
  }
  h3 {
    font-size: 14px;
  }
  .packets {
    max-height: 170px;
    overflow-y: auto;
  }
  .note {
    margin-left: 6px;
  }
  .indent {
    padding-left: 26px;
  }
</style>
