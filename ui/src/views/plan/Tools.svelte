<!-- @component The tool catalog. -->
<script lang="ts">
  import { FolderInput, Pin, Play, Plus, Trash2 } from "@lucide/svelte";
  import { untrack } from "svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Button from "$components/shared/Button.svelte";
  import Field from "$components/shared/Field.svelte";
  import Menu from "$components/shared/Menu.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Section from "$components/shared/Section.svelte";
  import { commands, type NewTool, type ToolView } from "$lib/backend";
  import { Job } from "$lib/state/job.svelte";
  import { attempt, toasts } from "$lib/state/toasts.svelte";
  import type { ScreenProps } from "../screens";

  let { project }: ScreenProps = $props();
  let form = $state<NewTool>();
  let offered = $state.raw<{ folder: string; tools: ToolView[] }>();

  const tools = untrack(() => project.live(() => commands.tools(project.root, null)));
  const job = new Job();
  const run = (title: string, work: Parameters<Job["start"]>[0]) =>
    job.start(async (reporter) => {
      await work(reporter);
      close();
      project.changed();
      toasts.show({ tone: "good", title });
    });

  function close() {
    form = offered = undefined;
    job.reset();
  }

  async function browse() {
    const folder = await commands.pickFolder();
    if (!folder) return;
    offered = { folder, tools: await commands.tools(project.root, folder) };
    form = undefined;
  }

  const pin = (tool: NewTool) =>
    run(`Pinned ${tool.name}`, (reporter) => commands.pinTool(project.root, tool, reporter));
  const actionsOn = (tool: ToolView) => [
    {
      id: "check",
      title: "Run its check",
      icon: Play,
      run: () =>
        run(`${tool.name} works`, (reporter) => commands.checkTool(project.root, tool.name, reporter)),
    },
    { id: "pin", title: "Pin it again", icon: Pin, run: () => (form = { ...tool }) },
    {
      id: "remove",
      title: "Remove",
      icon: Trash2,
      run: () => attempt(() => commands.removeTool(project.root, tool.name)),
    },
  ];
</script>

<Section title="Tools">
  {#snippet actions()}
    <Button
      look="quiet"
      icon={Plus}
      onclick={() => (form = { name: "", path: "", does: "", check: "", with: "" })}
      >Pin a tool</Button
    >
  {/snippet}
  <Problem failure={tools.failure ?? (form || offered ? undefined : job.failure)} />
  <div class="card">
    {#each tools.value ?? [] as tool (tool.name)}
      <div class="item">
        <div class="grow">
          <strong class="wrap">{tool.name}</strong>
          <p class="meta wrap">{tool.does}</p>
        </div>
        {#if !tool.intact}
          <Badge tone="warn" title="{tool.path} is not the file that was pinned">Changed</Badge>
        {/if}
        <Menu label="More for {tool.name}" actions={actionsOn(tool)} />
      </div>
    {:else}
      <p class="item soft">A pinned script is offered to agents, and checked before each use.</p>
    {/each}
  </div>
</Section>

{#if form}
  <Modal title="Pin a tool" locked={job.busy} onclose={close} onsubmit={() => form && pin(form)}>
    <Field label="Name"><input bind:value={form.name} required></Field>
    <Field label="File"><input bind:value={form.path} required placeholder="tools/links.py"></Field>
    <Field label="Program that runs it"
      ><input bind:value={form.with} placeholder="None: it runs by itself"></Field
    >
    <Field label="What it is for"><input bind:value={form.does} required></Field>
    <Field label="Check" help="A command that fails if the tool does not work. It runs now."
      ><input bind:value={form.check} required></Field
    >
    <Problem failure={job.failure} />
    {#snippet aside()}
      <Button look="quiet" icon={FolderInput} onclick={() => attempt(browse)}>From a project…</Button>
    {/snippet}
    {#snippet actions()}
      <Button type="submit" look="primary" busy={job.busy}>Check and pin</Button>
    {/snippet}
  </Modal>
{:else if offered}
  {const { folder } = $derived(offered)}
  <Modal
    wide
    title="Take a tool"
    description="Taking one copies it here and runs its check."
    locked={job.busy}
    onclose={close}
  >
    <div class="card">
      {#each offered.tools as { name, does, check } (name)}
        <div class="item">
          <div class="grow wrap"><strong>{name}</strong>: {does}<br><code class="meta">{check}</code></div>
          <Button
            busy={job.busy}
            onclick={() =>
              run(`Pinned ${name}`, (reporter) => commands.takeTool(project.root, name, folder, reporter))}
            >Take</Button
          >
        </div>
      {:else}
        <p class="item soft">That project has no tools.</p>
      {/each}
    </div>
    <Problem failure={job.failure} />
  </Modal>
{/if}
