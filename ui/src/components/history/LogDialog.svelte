<!-- @component The audit's findings, and the ways to mend them. -->
<script lang="ts">
  import { CircleCheck, RotateCw, ShieldCheck, Wrench } from "@lucide/svelte";
  import Button from "$components/shared/Button.svelte";
  import Confirm, { type Question } from "$components/shared/Confirm.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Notice from "$components/shared/Notice.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Setting from "$components/shared/Setting.svelte";
  import Skeleton from "$components/shared/Skeleton.svelte";
  import { type Checkup, commands } from "$lib/backend";
  import { plural, sentence } from "$lib/format";
  import { key } from "$lib/state/key.svelte";
  import type { Project } from "$lib/state/project.svelte";
  import { Task } from "$lib/state/task.svelte";
  import Problems from "./Problems.svelte";
  import RedactDialog from "./RedactDialog.svelte";
  import { shorten } from "./shorten";

  const LINES_SHOWN = 5;

  let { project }: { project: Project } = $props();
  let done = $state.raw<{ title: string; lines: string[] }>();
  let question = $state.raw<Question>();
  let checkup = $state.raw<Checkup>();
  let redacting = $state(false);
  const task = new Task();

  const { value: audit, failure } = $derived(project.log.audit);
  const problems = $derived((!failure && audit?.problems) || []);
  const mendable = $derived(problems.filter(({ remedy }) => remedy === "repair"));
  const beyondRepair = $derived(
    problems.flatMap(({ remedy, hash }) => (remedy === "write-off" && hash ? [hash] : [])),
  );

  async function report(title: string, lines: string[]) {
    const more = lines.length > LINES_SHOWN ? [`And ${lines.length - LINES_SHOWN} more.`] : [];
    done = { title, lines: [...lines.slice(0, LINES_SHOWN).map(shorten), ...more] };
    project.changed();
    await project.log.now();
  }

  async function repair() {
    const { repaired } = await commands.repair(project.root);
    await report(repaired.length > 0 ? "Repaired" : "There was nothing to restore", repaired);
  }

  async function compact() {
    const { entries } = await commands.compact(project.root);
    await report(`Packed ${plural(entries, "entry", "entries")}`, ["Commit `.sprag` now, by itself."]);
  }

  async function checkUp() {
    done = undefined;
    checkup = await commands.checkup(project.root);
    if (checkup.problems.length + checkup.warnings.length === 0) await report("The set-up is sound", []);
  }

  const writeOff = (hashes: string[]): Question => ({
    title: `Write off ${plural(hashes.length, "problem")}?`,
    text: "Nothing comes back and no forged entry gains force. The log shows for good that you accepted this, and audits stop reporting it.",
    verb: "Sign and write off",
    async run() {
      if (await key.require())
        await report("Signed", (await commands.writeOff(project.root, hashes)).repaired);
    },
  });
</script>

{#if question}
  <Confirm {question} onclose={() => (question = undefined)} />
{:else if redacting}
  <RedactDialog {project} onclose={() => (redacting = false)} onredacted={report} />
{:else}
  <Modal wide title="The log of {project.name}" onclose={() => (project.log.open = false)}>
    {#if failure}
      <Notice tone="bad" title={failure.message} text="Repair looks for a copy in git and in the witness.">
        <Button look="primary" icon={Wrench} busy={task.busy} onclick={() => task.run(repair)}>Repair</Button>
      </Notice>
    {:else if !audit}
      <Skeleton />
    {:else if audit.ok}
      <Notice
        tone="good"
        icon={ShieldCheck}
        title="The log is intact"
        text={[
          `${plural(audit.entries, "entry", "entries")} and ${plural(audit.signatures, "signature")} were checked.`,
          ...audit.notices,
        ].join("\n")}
      >
        <Button icon={RotateCw} busy={task.busy} onclick={() => task.run(() => project.log.now())}>
          Check again
        </Button>
      </Notice>
    {:else}
      <Notice
        tone="bad"
        title="The log has {plural(problems.length, "problem")}"
        text={mendable.length > 0
          ? "Repair restores what git or the witness has a copy of. It keeps every damaged file."
          : "Until they are settled, what Sprag shows may be incomplete."}
      >
        {#if mendable.length > 0}
          <Button look="primary" icon={Wrench} busy={task.busy} onclick={() => task.run(repair)}
            >Repair</Button
          >
        {:else if beyondRepair.length > 0}
          <Button onclick={() => (question = writeOff(beyondRepair))}>Write off…</Button>
        {:else}
          <Button icon={RotateCw} busy={task.busy} onclick={() => task.run(() => project.log.now())}>
            Check again
          </Button>
        {/if}
      </Notice>
      <Problems {problems} />
    {/if}
    <Problem failure={task.failure} />
    {#if done}
      <Notice icon={CircleCheck} title={done.title} text={done.lines.join("\n")} />
    {/if}
    {#if audit?.ok && !failure}
      <div class="card">
        {#if audit.crowded}
          <Setting
            title="Old entries are slowing git down"
            text="Each old day can go into one file, unchanged."
          >
            <Button disabled={task.busy} onclick={() => task.run(compact)}>Pack them</Button>
          </Setting>
        {/if}
        <Setting title="The project's set-up" text="Gates, git hooks, keys, and whether git carries the log.">
          <Button disabled={task.busy} onclick={() => task.run(checkUp)}>Check it</Button>
        </Setting>
        <Setting
          title="If a secret got into the log"
          text="A signed copy without it replaces each entry that holds it."
        >
          <Button onclick={() => (redacting = true)}>Take it out…</Button>
        </Setting>
      </div>
      {#each checkup?.problems ?? [] as { message, hint }}
        <Notice tone="bad" title={sentence(message)} text={hint} />
      {/each}
      {#each checkup?.warnings ?? [] as { message, hint }}
        <Notice tone="warn" title={message} text={hint} />
      {/each}
    {/if}
  </Modal>
{/if}
