<!-- @component What all of a project's screens share: its name, its stage and the tabs. -->
<script lang="ts">
  import { ClipboardCopy, FileDown, FileUp, FolderX, ListX, RotateCw } from "@lucide/svelte";
  import Button from "$components/shared/Button.svelte";
  import Empty from "$components/shared/Empty.svelte";
  import Menu from "$components/shared/Menu.svelte";
  import Tabs from "$components/shared/Tabs.svelte";
  import LogState from "$components/shell/LogState.svelte";
  import Arrival from "$components/stage/Arrival.svelte";
  import Ladder from "$components/stage/Ladder.svelte";
  import { sentence } from "$lib/format";
  import { type Action, offer } from "$lib/state/actions.svelte";
  import { router } from "$lib/state/router.svelte";
  import { attempt } from "$lib/state/toasts.svelte";
  import { workspace } from "$lib/state/workspace.svelte";
  import { type ScreenProps, screens } from "./screens";
  import Export from "./transfer/Export.svelte";

  let { project, screen, subject }: ScreenProps & { screen: string } = $props();

  const { failure, value: overview } = $derived(project.overview);
  const chosen = $derived(screens.find(({ id }) => id === screen) ?? screens[0]);
  const forget = () => attempt(() => workspace.forget(project));
  const copyPath = () => attempt(() => navigator.clipboard.writeText(project.root));
  const startImport = () => router.go({ page: "import", folder: project.root, source: project.root });
  let exporting = $state(false);
  const actions: Action[] = $derived([
    { id: "import", title: "Import…", group: project.name, icon: FileDown, run: startImport },
    { id: "export", title: "Export…", group: project.name, icon: FileUp, run: () => (exporting = true) },
    {
      id: "copy-path",
      title: "Copy the folder's path",
      group: project.name,
      icon: ClipboardCopy,
      run: copyPath,
    },
    ...(project.worktree
      ? []
      : [{ id: "forget", title: "Remove from the list", group: project.name, icon: ListX, run: forget }]),
  ]);

  offer(() => [
    ...screens.map(({ id, title, icon }, index) => {
      const run = () => router.open(project.root, id);
      return { id: `screen:${id}`, title, group: project.name, icon, keys: String(index + 1), run };
    }),
    ...actions,
  ]);
  $effect(() => project.show());

  async function locate() {
    const lost = project;
    if ((await workspace.pick()) && router.root && router.root !== lost.root) await workspace.forget(lost);
  }
</script>

<header class="row">
  <h1 class="clip" title={project.root}>{project.name}</h1>
  {#if overview?.status && !failure}
    <Arrival arrival={overview.status.arrival} />
    <Ladder status={overview.status} />
  {:else}
    <span class="grow"></span>
  {/if}
  <span class="row end">
    <LogState {project} />
    <Menu label="Project menu" {actions} />
  </span>
</header>

{#if exporting}
  <Export {project} onclose={() => (exporting = false)} />
{/if}

{#if failure}
  <Empty icon={FolderX} tone="bad" title={sentence(failure.message)} text={sentence(failure.hint)}>
    {#if failure.code === "no-project"}
      <Button look="primary" onclick={() => attempt(locate)}>Locate the folder</Button>
    {:else if failure.code === "log-damaged"}
      <Button look="primary" onclick={() => (project.log.open = true)}>Check the log</Button>
    {:else}
      <Button icon={RotateCw} onclick={() => project.changed()}>Try again</Button>
    {/if}
    {#if !project.worktree}
      <Button onclick={forget}>Remove from the list</Button>
    {/if}
  </Empty>
{:else if chosen}
  <Tabs label="Screens" tabs={screens} bind:value={() => chosen.id, (id) => router.open(project.root, id)} />
  <chosen.view {project} {subject} />
{/if}

<style>
  header {
    flex: none;
    gap: 10px;
    height: 50px;
    padding: 4px calc(var(--gutter) - 8px) 0 var(--gutter);
  }
  h1 {
    max-width: 30%;
    font-size: 16px;
  }
  .end {
    flex: none;
    margin-left: 6px;
  }
</style>
