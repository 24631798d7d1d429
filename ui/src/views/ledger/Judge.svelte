<script lang="ts">
  import { untrack } from "svelte";
  import Evidence from "$components/proof/Evidence.svelte";
  import Button from "$components/shared/Button.svelte";
  import Choice from "$components/shared/Choice.svelte";
  import Field from "$components/shared/Field.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Select from "$components/shared/Select.svelte";
  import { commands, type HypothesisState, type Note } from "$lib/backend";
  import { relative, words } from "$lib/format";
  import { clock } from "$lib/state/clock.svelte";
  import type { Project } from "$lib/state/project.svelte";
  import { Task } from "$lib/state/task.svelte";

  let { project, note, onclose }: { project: Project; note: Note; onclose: () => void } = $props();

  const options = [
    { value: "suspect", label: "Suspect" },
    { value: "excluded", label: "Excluded" },
    { value: "confirmed", label: "Confirmed" },
  ] as const;
  let verdict = $state<HypothesisState>("excluded");
  let run = $state("");
  let reason = $state("");
  const task = new Task();
  const recent = untrack(() => project.live(() => commands.recentRuns(project.root)));
  const runs = $derived([
    { value: "", label: "Choose a run" },
    ...(recent.value ?? []).map(([line, { id, outcome, time }]) => ({
      value: id,
      label: `${line.slice(0, 60)} (${words(outcome).toLowerCase()}, ${relative(time, clock.now)})`,
    })),
  ]);
  const evidence = $derived(recent.value?.find(([, { id }]) => id === run)?.[1]);
  const save = () =>
    commands.judgeHypothesis(project.root, note.id, verdict, run || null, reason).then(onclose);
</script>

<Modal
  title="Judge this hypothesis"
  description={note.text.slice(0, 300)}
  {onclose}
  onsubmit={() => task.run(save)}
>
  <div class="row"><Choice label="Verdict" {options} bind:value={verdict} /></div>
  {#if verdict !== "suspect"}
    <Field
      label="Evidence"
      help="Only something that ran can settle it. An argument makes it suspect at most."
    >
      <Select options={runs} bind:value={run} />
    </Field>
    {#if evidence}
      <Evidence {evidence} />
    {/if}
  {/if}
  <Field label="Reason"><input bind:value={reason} placeholder="Optional"></Field>
  <Problem failure={task.failure} />
  {#snippet actions()}
    <Button type="submit" look="primary" busy={task.busy} disabled={verdict !== "suspect" && !run}
      >Record the verdict</Button
    >
  {/snippet}
</Modal>
