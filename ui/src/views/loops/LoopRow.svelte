<script lang="ts">
  import {
    AlarmClock,
    CalendarClock,
    CircleCheck,
    CircleStop,
    Clock,
    Moon,
    Package,
    Play,
    RefreshCw,
    UserRound,
  } from "@lucide/svelte";
  import Ago from "$components/shared/Ago.svelte";
  import Button from "$components/shared/Button.svelte";
  import Field from "$components/shared/Field.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Menu from "$components/shared/Menu.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import { commands, type Loop, type LoopChange } from "$lib/backend";
  import { dateAndTime, plural, relative } from "$lib/format";
  import { clock } from "$lib/state/clock.svelte";
  import type { Project } from "$lib/state/project.svelte";
  import { router } from "$lib/state/router.svelte";
  import { Task } from "$lib/state/task.svelte";
  import { attempt } from "$lib/state/toasts.svelte";

  let { project, loop, chosen = false }: { project: Project; loop: Loop; chosen?: boolean } = $props();

  const questions = {
    close: { title: "Close", label: "What came of it", hint: "Optional" },
    snooze: { title: "Snooze", label: "Until", hint: "Such as friday, 3d or a date" },
    assign: { title: "Reassign", label: "Waits on", hint: "You" },
    "end-cycle": { title: "End the cycle", label: "Reason", hint: "Optional" },
  };
  let asking = $state<keyof typeof questions>();
  const question = $derived(questions[asking ?? "close"]);
  let answer = $state("");
  const task = new Task();

  const isLate = $derived(!loop.closed && Date.parse(loop.due) < Math.max(clock.now, Date.now()));
  const Glyph = $derived(loop.closed ? CircleCheck : isLate ? AlarmClock : loop.cycle ? RefreshCw : Clock);
  const facts = $derived(
    [
      !loop.closed && `Waits on ${loop.owner ?? "you"}`,
      loop.cycle && `Recurs: ${loop.cycle.every}`,
      loop.cycle?.rounds && `${plural(loop.cycle.rounds, "round")} done`,
      !loop.closed && loop.packet && "Holds up a packet",
      !loop.closed && loop.snoozes && `Snoozed ${plural(loop.snoozes, "time")}`,
      loop.resolution,
    ]
      .filter(Boolean)
      .join(" · "),
  );

  const change = (how: LoopChange, text = "") => commands.changeLoop(project.root, loop.id, how, text);
  const now = (how: LoopChange, text?: string) => () => attempt(() => change(how, text));
  const ask = (how: keyof typeof questions) => () => {
    asking = how;
    answer = "";
    task.failure = undefined;
  };
  const submit = (how: LoopChange) => task.run(() => change(how, answer).then(() => (asking = undefined)));

  const actions = $derived(
    [
      loop.cycle?.packets.length && {
        id: "start",
        title: "Plan this round's packets",
        icon: Play,
        run: now("start-round"),
      },
      { id: "tomorrow", title: "Snooze until tomorrow", icon: Moon, run: now("snooze", "tomorrow 9am") },
      { id: "snooze", title: "Snooze until…", icon: CalendarClock, run: ask("snooze") },
      { id: "assign", title: "Reassign…", icon: UserRound, run: ask("assign") },
      loop.packet && {
        id: "packet",
        title: "Show its packet",
        icon: Package,
        run: () => router.open(project.root, "packets", loop.packet ?? undefined),
      },
      loop.cycle && { id: "end", title: "End the cycle…", icon: CircleStop, run: ask("end-cycle") },
    ].filter((action) => typeof action === "object" && action !== null),
  );
  const reveal = (row: HTMLElement) => void (chosen && row.scrollIntoView({ block: "nearest" }));
</script>

<div class={["item", { chosen }]} {@attach reveal}>
  <span class="mark" data-tone={isLate ? "bad" : loop.closed ? "good" : "neutral"}><Glyph size={16} /></span>
  <div class="grow wrap">
    <span class={{ soft: loop.closed }}><Inline text={loop.text} /></span>
    <p class="meta">{facts}</p>
  </div>
  {#if loop.closed}
    <Ago time={loop.closed} />
  {:else}
    <time class={["meta fixed", { isLate }]} datetime={loop.due} title={dateAndTime(loop.due)}>
      {isLate ? "Was due" : "Due"} {relative(loop.due, clock.now)}
    </time>
    <Button onclick={ask("close")}>{loop.cycle ? "Close round" : "Close"}</Button>
    <Menu label="More for {loop.text}" {actions} />
  {/if}
</div>

{#if asking}
  <Modal
    title={question.title}
    description={loop.text.slice(0, 300)}
    onclose={() => (asking = undefined)}
    onsubmit={() => asking && submit(asking)}
  >
    <Field label={question.label}><input bind:value={answer} placeholder={question.hint}></Field>
    <Problem failure={task.failure} />
    {#snippet actions()}
      <Button type="submit" look="primary" busy={task.busy}>{question.title}</Button>
    {/snippet}
  </Modal>
{/if}

<style>
  .mark {
    display: flex;
    color: var(--tone);
  }
  .isLate {
    color: var(--bad);
  }
  .chosen {
    background: var(--selected);
  }
</style>
