<!-- @component What making a folder a project would write, and the one button that does it. -->
<script lang="ts">
  import { FileCheck, FilePen, FilePlus, FolderPlus, ShieldCheck } from "@lucide/svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Button from "$components/shared/Button.svelte";
  import Disclosure from "$components/shared/Disclosure.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import Output from "$components/shared/Output.svelte";
  import Page from "$components/shared/Page.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Section from "$components/shared/Section.svelte";
  import ActionBar from "$components/shell/ActionBar.svelte";
  import { commands } from "$lib/backend";
  import { Live } from "$lib/state/live.svelte";
  import { router } from "$lib/state/router.svelte";
  import { Task } from "$lib/state/task.svelte";
  import { workspace } from "$lib/state/workspace.svelte";

  let { folder }: { folder: string } = $props();

  const preview = new Live(() => commands.previewSetUp(folder));
  const task = new Task();
  const changes = {
    created: { icon: FilePlus, tone: "good", label: "New" },
    extended: { icon: FilePen, tone: "accent", label: "A block is added" },
    kept: { icon: FileCheck, tone: "neutral", label: "Kept as it is" },
  } as const;

  async function setUp() {
    const root = await commands.setUp(folder);
    await workspace.reload();
    router.replace({ page: "project", root, screen: "now" });
  }
</script>

<Loaded source={preview}>
  {#snippet children({ name, files, gates, stage })}
    <Page narrow>
      <header>
        <h1 class="wrap">Set up {name}</h1>
        <p class="meta wrap">{folder}</p>
      </header>
      <Section title="Gates found" note="Every packet must pass them">
        <div class="card">
          {#each gates as gate (gate.name)}
            <div class="item">
              <ShieldCheck size={16} class="soft" />
              <strong>{gate.name}</strong>
              <code class="meta grow wrap">{gate.command}</code>
            </div>
          {:else}
            <p class="item soft">
              <span><Inline text="None. You can add some to `sprag.toml` later." /></span>
            </p>
          {/each}
        </div>
      </Section>
      <Section title="What will be written" note="Nothing is overwritten">
        <div class="card">
          {#each files as file (file.path)}
            {const change = $derived(changes[file.change])}
            {#snippet summary()}
              <change.icon size={16} class="soft" />
              <strong class="grow">{file.path}</strong>
              <Badge tone={change.tone}>{change.label}</Badge>
            {/snippet}
            {#if file.text}
              <Disclosure open={file.path === "plan.md"} {summary}><Output text={file.text} /></Disclosure>
            {:else}
              <div class="item closed">{@render summary()}</div>
            {/if}
          {/each}
          <div class="item closed">
            <FolderPlus size={16} class="soft" />
            <strong>.sprag/</strong>
            <span class="meta grow">The log, which you commit with the project</span>
            <Badge tone="good">New</Badge>
          </div>
        </div>
      </Section>
    </Page>
    <ActionBar text="It starts at {stage}. Nothing is run.">
      {#snippet above()}
        <Problem failure={task.failure} />
      {/snippet}
      <Button large onclick={() => router.back()}>Cancel</Button>
      <Button large onclick={() => router.go({ page: "templates", folder })}>Use a template</Button>
      <Button large look="primary" busy={task.busy} onclick={() => task.run(setUp)}>Set up project</Button>
    </ActionBar>
  {/snippet}
</Loaded>

<style>
  header {
    padding-top: 10px;
  }
  /* Lines up with the rows that end in a chevron. */
  .closed {
    padding-right: 38px;
  }
</style>
