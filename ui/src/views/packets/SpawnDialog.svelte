<!-- @component The form for a new workstream. `from` is the idea or workstream that is promoted to it. -->
<script lang="ts">
  import { untrack } from "svelte";
  import Button from "$components/shared/Button.svelte";
  import Field from "$components/shared/Field.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Select from "$components/shared/Select.svelte";
  import { commands } from "$lib/backend";
  import { key } from "$lib/state/key.svelte";
  import { Live } from "$lib/state/live.svelte";
  import type { Project } from "$lib/state/project.svelte";
  import { Task } from "$lib/state/task.svelte";

  let {
    project,
    from,
    purpose,
    onclose,
  }: { project: Project; from?: string; purpose?: string; onclose: () => void } = $props();

  const form = $state({ name: "", purpose: untrack(() => purpose) ?? "", folder: "", template: "" });
  const task = new Task();
  const templates = new Live(() => commands.templates());
  const options = $derived([
    { value: "", label: "None: a software project" },
    ...(templates.value ?? [])
      .filter(({ problem }) => !problem)
      .map(({ name, title }) => ({ value: name, label: title })),
  ]);

  async function spawn() {
    if (!(await key.require())) return;
    const chosen = { folder: form.folder || null, template: form.template || null, from: from ?? null };
    await commands.spawnMember(project.root, { ...form, ...chosen });
    project.changed();
    onclose();
  }
</script>

<Modal
  title="Add a workstream"
  description="A project of its own, which this one oversees."
  {onclose}
  onsubmit={() => task.run(spawn)}
>
  <Field label="Name"><input bind:value={form.name} required></Field>
  <Field label="Purpose"><input bind:value={form.purpose}></Field>
  <Field label="Folder" help="A project that exists is registered as it is.">
    <span class="row">
      <input bind:value={form.folder} placeholder="A new one beside this project">
      <Button onclick={async () => (form.folder = (await commands.pickFolder()) ?? form.folder)}
        >Choose…</Button
      >
    </span>
  </Field>
  <Field label="Template for a new project"><Select {options} bind:value={form.template} /></Field>
  <Problem failure={task.failure} />
  {#snippet actions()}
    <Button type="submit" look="primary" busy={task.busy}>Sign and add</Button>
  {/snippet}
</Modal>
