<script lang="ts">
  import Button from "$components/shared/Button.svelte";
  import Field from "$components/shared/Field.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import { commands } from "$lib/backend";
  import type { Project } from "$lib/state/project.svelte";
  import { Task } from "$lib/state/task.svelte";

  let { project, cycle, onclose }: { project: Project; cycle: boolean; onclose: () => void } = $props();

  let text = $state("");
  let due = $state("");
  let owner = $state("");
  let every = $state("weekly");
  let packets = $state("");
  const task = new Task();

  async function save() {
    const repeats = cycle
      ? { every, packets: packets.split(/[\s,]+/).filter(Boolean) }
      : { every: null, packets: [] };
    await commands.openLoop(project.root, { text, due, owner, ...repeats });
    onclose();
  }
</script>

<Modal
  title={cycle ? "Add a cycle" : "Open a loop"}
  description={cycle ? "Closing a round sets the next date." : "Sprag tells you when it falls due."}
  {onclose}
  onsubmit={() => task.run(save)}
>
  <Field label={cycle ? "What is to be done" : "What is being waited for"}><input bind:value={text}></Field>
  {#if cycle}
    <Field label="How often" help="Such as daily, weekly, monthly or 2w."
      ><input bind:value={every} required></Field
    >
  {/if}
  <Field label="Due" help="Such as friday, 3d or a date.">
    <input bind:value={due} placeholder={cycle ? "One round from now" : "In seven days"}>
  </Field>
  <Field label="Waits on"><input bind:value={owner} placeholder="You"></Field>
  {#if cycle}
    <Field label="Packets that each round repeats"
      ><input bind:value={packets} placeholder="Optional: their ids" spellcheck="false"></Field
    >
  {/if}
  <Problem failure={task.failure} />
  {#snippet actions()}
    <Button type="submit" look="primary" busy={task.busy}>{cycle ? "Add the cycle" : "Open the loop"}</Button>
  {/snippet}
</Modal>
