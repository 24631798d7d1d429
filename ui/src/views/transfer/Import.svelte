<!-- @component What another tool's files hold, and the one button that takes it over. -->
<script lang="ts">
  import { CircleAlert, EyeOff, FolderSearch, Package, TriangleAlert } from "@lucide/svelte";
  import Button from "$components/shared/Button.svelte";
  import Empty from "$components/shared/Empty.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Page from "$components/shared/Page.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Section from "$components/shared/Section.svelte";
  import Skeleton from "$components/shared/Skeleton.svelte";
  import ActionBar from "$components/shell/ActionBar.svelte";
  import { commands, type ImportCounts, type ImportReport } from "$lib/backend";
  import { plural, sentence } from "$lib/format";
  import { Live } from "$lib/state/live.svelte";
  import { router } from "$lib/state/router.svelte";
  import { Task } from "$lib/state/task.svelte";
  import { attempt } from "$lib/state/toasts.svelte";
  import { workspace } from "$lib/state/workspace.svelte";

  let { folder, source }: { folder: string; source: string } = $props();
  let unverified = $state(false);
  let imported = $state.raw<ImportReport[]>();
  const preview = new Live(() => commands.previewImport(source, unverified));
  const task = new Task();

  const reports = $derived(imported ?? preview.value);
  const isProject = $derived(workspace.projects.some(({ root }) => root === folder));
  const counted = (counts: ImportCounts) => Object.entries(counts).filter(([, count]) => count > 0);
  const skip = () => router.replace({ page: "set-up", folder });
  const show = () => router.replace({ page: "project", root: folder, screen: "now" });

  async function run() {
    imported = await commands.importInto(folder, source, unverified);
    await workspace.reload();
  }

  async function choose(pick: () => Promise<string | null>) {
    const picked = await pick();
    if (picked) router.replace({ page: "import", folder, source: picked });
  }
</script>

{#snippet others()}
  {#if isProject}
    <Button large onclick={() => attempt(() => choose(commands.pickFolder))}>Another folder…</Button>
    <Button large onclick={() => attempt(() => choose(() => commands.pickFile("Import")))}>A file…</Button>
  {:else}
    <Button large onclick={skip}>Set up without it</Button>
  {/if}
{/snippet}

{#if preview.failure}
  {const { code, message, hint } = $derived(preview.failure)}
  <Empty
    icon={CircleAlert}
    tone="bad"
    title={sentence(message)}
    text={code === "broken-chain" ? "Restore the file, or take it as it is. Its history will say so." : hint}
  >
    {@render others()}
    {#if code === "broken-chain"}
      <Button large onclick={() => (unverified = true)}>Take it unverified</Button>
    {/if}
  </Empty>
{:else if !reports}
  <Skeleton />
{:else if reports.length === 0}
  <Empty
    icon={FolderSearch}
    title="There is nothing to import here"
    text="Sprag reads Hyper Run, HyperWorker, hyperfixer, Beads, Task Master, Backlog.md, Spec Kit, and a file from `gh issue list --json`."
  >
    {@render others()}
  </Empty>
{:else}
  <Page narrow>
    <header>
      <h1 class="wrap">
        {imported ? "Imported" : "Import"} from {reports.map(({ title }) => title).join(" and ")}
      </h1>
      <p class="meta wrap">{source}</p>
    </header>
    {#each reports as report (report.tool)}
      {const counts = $derived(counted(report.added ?? report.found))}
      <Section title={report.title} note="What was done there is its word, not proof">
        <div class="card">
          <div class="counts">
            {#each counts as [name, count] (name)}
              <p>
                <strong>{count.toLocaleString()}</strong>
                <span class="meta">{count === 1 ? name.slice(0, -1) : name}</span>
              </p>
            {:else}
              <p class="soft">Nothing new</p>
            {/each}
          </div>
          {#if report.sample.length > 0}
            <div class="list">
              {#each report.sample as title}
                <p class="item"><Package size={15} class="soft" /><span class="clip">{title}</span></p>
              {/each}
              {#if report.found.packets > report.sample.length}
                <p class="item meta">
                  and {(report.found.packets - report.sample.length).toLocaleString()} more
                </p>
              {/if}
            </div>
          {/if}
          {#if report.masked > 0}
            <p class="item">
              <EyeOff size={15} class="soft" />Secrets are masked in {plural(report.masked, "text")}.
            </p>
          {/if}
          {#each report.unmapped as line}
            <p class="item">
              <TriangleAlert size={15} class="soft" /><span class="grow wrap"><Inline text={line} /></span>
            </p>
          {/each}
        </div>
      </Section>
    {/each}
  </Page>
  <ActionBar text={imported ? "Commit .sprag with the project." : "Nothing is run, and no file is changed."}>
    {#snippet above()}
      <Problem failure={task.failure} />
    {/snippet}
    {#if imported}
      <Button large look="primary" onclick={show}>Open the project</Button>
    {:else}
      {@render others()}
      <Button large look="primary" busy={task.busy} onclick={() => task.run(run)}>Import</Button>
    {/if}
  </ActionBar>
{/if}

<style>
  .counts {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 24px;
    padding: 12px 14px;
  }
  .counts strong {
    font-size: var(--text-xl);
    font-variant-numeric: tabular-nums;
  }
</style>
