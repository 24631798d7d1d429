<!-- @component The projects that this one oversees, and what its roll-ups found. -->
<script lang="ts">
  import {
    Archive,
    CircleCheck,
    FolderX,
    Network,
    Pause,
    Play,
    Plus,
    ScrollText,
    Sprout,
  } from "@lucide/svelte";
  import { untrack } from "svelte";
  import { progress, total } from "$components/packet/standing";
  import Ago from "$components/shared/Ago.svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Button from "$components/shared/Button.svelte";
  import Disclosure from "$components/shared/Disclosure.svelte";
  import Empty from "$components/shared/Empty.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import Menu from "$components/shared/Menu.svelte";
  import Meter from "$components/shared/Meter.svelte";
  import Page from "$components/shared/Page.svelte";
  import Prompt, { type Asking } from "$components/shared/Prompt.svelte";
  import Section from "$components/shared/Section.svelte";
  import { follow } from "$components/track/follow";
  import { commands, type Glance, type MemberState, type MemberView } from "$lib/backend";
  import { plural, relative, words } from "$lib/format";
  import { clock } from "$lib/state/clock.svelte";
  import type { Project } from "$lib/state/project.svelte";
  import { attempt } from "$lib/state/toasts.svelte";
  import { workspace } from "$lib/state/workspace.svelte";
  import SpawnDialog from "./SpawnDialog.svelte";

  let { project }: { project: Project } = $props();
  let asking = $state.raw<Asking>();
  let spawning = $state.raw<{ from?: string }>();

  const portfolio = untrack(() =>
    project.live(() => {
      // A workstream in the sidebar is watched. The others are looked at again as the clock ticks.
      void [clock.now, workspace.projects.map((other) => other.overview.value)];
      return commands.portfolio(project.root);
    }),
  );

  const alarms = ({ requests, overdue, damaged, packets }: Glance) =>
    (
      [
        [damaged, "bad", "Log damaged"],
        [overdue, "bad", `${overdue} overdue`],
        [packets.blocked, "warn", `${packets.blocked} blocked`],
        [requests, "accent", plural(requests, "request")],
      ] as const
    ).filter(([applies]) => applies);

  function actions({ id, name, state }: MemberView) {
    const step = (to: MemberState, verb: string) => () => {
      const run = async (reason: string) =>
        follow(project, (await commands.moveMember(project.root, id, to, reason)).request);
      asking = { title: `${verb}: ${name}`, label: "Reason", verb, optional: true, run };
    };
    const all = [
      [["active"], "Park", Pause, step("parked", "Park")],
      [["parked"], "Take up again", Play, step("active", "Take up again")],
      [["active"], "Promote to a new workstream", Sprout, () => (spawning = { from: id })],
      [["active"], "Mark as done", CircleCheck, step("done", "Mark as done")],
      [["active", "parked", "promoted"], "Retire", Archive, step("retired", "Retire")],
    ] as const;
    return all
      .filter(([from]) => from.some((it) => it === state))
      .map(([, title, icon, run]) => ({ id: title, title, icon, run }));
  }

  const rollUp: Asking = {
    title: "Roll up",
    text: "Records where each workstream stands, with the hash of its newest entry.",
    label: "What it comes to",
    verb: "Record",
    optional: true,
    run: (summary) => commands.rollUp(project.root, summary).then(() => project.changed()),
  };
</script>

<Loaded source={portfolio}>
  {#snippet children({ members, rollUps })}
    {#if members.length === 0}
      <Empty
        icon={Network}
        title="This project oversees no other"
        text="Make it a program by adding workstreams. It reads their logs and never writes in them."
      >
        <Button look="primary" onclick={() => (spawning = {})}>Add a workstream</Button>
      </Empty>
    {:else}
      <Page>
        <Section title="Portfolio" note={plural(members.length, "workstream")}>
          {#snippet actions()}
            <Button look="quiet" icon={ScrollText} onclick={() => (asking = rollUp)}>Roll up</Button>
            <Button look="quiet" icon={Plus} onclick={() => (spawning = {})}>Add a workstream</Button>
          {/snippet}
          <div class="card">
            {#each members as member (member.id)}
              {@render row(member)}
            {/each}
          </div>
        </Section>
        {#if rollUps.length > 0}
          <Section title="Roll-ups">
            <div class="card">
              {#each rollUps as taken (taken.id)}
                <Disclosure>
                  {#snippet summary()}
                    <span class="grow wrap"
                      >{taken.summary ?? plural(taken.members.length, "workstream")}</span
                    >
                    <Ago time={taken.time} />
                  {/snippet}
                  {#each taken.members as { id, name, state, glance } (id)}
                    <p class="row">
                      <strong class="clip">{name}</strong>
                      <span class="soft grow clip"
                        >{words(state)} ·
                        {glance ? `${glance.stage} · ${progress(glance.packets)}` : "missing"}</span
                      >
                      <code class="meta" title={glance?.entry}>{glance?.entry.slice(-69, -59)}</code>
                    </p>
                  {/each}
                </Disclosure>
              {/each}
            </div>
          </Section>
        {/if}
      </Page>
    {/if}
  {/snippet}
</Loaded>

{#snippet row(member: MemberView)}
  {const { glance, state } = $derived(member)}
  <div class="item member">
    <button
      type="button"
      class="name"
      disabled={!glance}
      title="Open {member.path}"
      onclick={() => attempt(() => workspace.open(`${project.root}/${member.path}`))}
    >
      <span class="row">
        <strong class="clip">{member.name}</strong>
        {#if state !== "active"}
          <Badge tone={state === "done" ? "good" : "neutral"}>{words(state)}</Badge>
        {/if}
        {#each glance ? alarms(glance) : [] as [, tone, label] (label)}
          <Badge {tone}>{label}</Badge>
        {/each}
        {#if !glance}
          <Badge tone="warn" icon={FolderX}>Missing</Badge>
        {/if}
      </span>
      <span class="meta clip">{member.problem ?? member.reason ?? member.purpose ?? member.path}</span>
    </button>
    <div class="standing">
      {#if glance}
        <span class="row">
          <span class="clip">{glance.stage}</span>
          <Meter done={glance.packets.done} total={total(glance.packets)} />
        </span>
        <span class="meta clip">{progress(glance.packets)} · {relative(glance.changed, clock.now)}</span>
      {/if}
    </div>
    {#if actions(member).length > 0}
      <Menu label="More for {member.name}" actions={actions(member)} />
    {/if}
  </div>
{/snippet}

{#if asking}
  <Prompt {asking} onclose={() => (asking = undefined)} />
{/if}
{#if spawning}
  <SpawnDialog {project} from={spawning.from} onclose={() => (spawning = undefined)} />
{/if}

<style>
  .member {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 200px 28px;
    gap: 16px;
    padding: 10px 8px 10px 14px;
  }
  .name,
  .standing {
    display: grid;
    gap: 1px;
  }
  .name:enabled:hover strong {
    color: var(--accent);
  }
</style>
