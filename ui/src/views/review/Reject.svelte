<script lang="ts">
  import Button from "$components/shared/Button.svelte";
  import Field from "$components/shared/Field.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import { commands, type RequestView } from "$lib/backend";
  import { key } from "$lib/state/key.svelte";
  import type { Project } from "$lib/state/project.svelte";
  import { Task } from "$lib/state/task.svelte";

  interface Props {
    project: Project;
    request: RequestView;
    onclose: () => void;
    onrejected: () => void;
  }

  let { project, request, onclose, onrejected }: Props = $props();
  let why = $state("");
  const task = new Task();

  async function reject() {
    if (!why.trim() || !(await key.require())) return;
    await commands.reject(project.root, request.id, why);
    onrejected();
    onclose();
  }
</script>

<Modal title="Reject this request" description={request.title} {onclose} onsubmit={() => task.run(reject)}>
  <Field label="Reason" help="The agent reads this next, so say what would change your mind.">
    <textarea rows="4" bind:value={why}></textarea>
  </Field>
  <Problem failure={task.failure} />
  {#snippet actions()}
    <Button type="submit" look="danger" busy={task.busy} disabled={!why.trim()}>Sign and reject</Button>
  {/snippet}
</Modal>
