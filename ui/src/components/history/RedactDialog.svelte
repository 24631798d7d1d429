<script lang="ts">
  import Button from "$components/shared/Button.svelte";
  import Field from "$components/shared/Field.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import { commands } from "$lib/backend";
  import { plural } from "$lib/format";
  import { key } from "$lib/state/key.svelte";
  import type { Project } from "$lib/state/project.svelte";
  import { Task } from "$lib/state/task.svelte";

  interface Props {
    project: Project;
    onclose: () => void;
    onredacted: (title: string, lines: string[]) => Promise<void>;
  }

  let { project, onclose, onredacted }: Props = $props();
  let secret = $state("");
  const task = new Task();

  async function redact() {
    if (!(await key.require())) return;
    const { removed } = await commands.redact(project.root, secret);
    await onredacted(`The secret is out of ${plural(removed.length, "file")}`, [
      "Revoke it, commit `.sprag`, and repair every other clone once it has pulled.",
      "If it was committed, `git filter-repo --invert-paths --path FILE` drops each old file from git's history.",
      "`git status` lists those files as deleted.",
    ]);
    onclose();
  }
</script>

<Modal title="Take a secret out of the log" {onclose} onsubmit={() => task.run(redact)}>
  <Field label="The secret" help="Exactly as it was written. Every occurrence becomes “[redacted]”.">
    <textarea rows="2" spellcheck="false" autocomplete="off" bind:value={secret}></textarea>
  </Field>
  <Problem failure={task.failure} />
  {#snippet actions()}
    <Button type="submit" look="primary" busy={task.busy} disabled={!secret.trim()}>Sign and redact</Button>
  {/snippet}
</Modal>
