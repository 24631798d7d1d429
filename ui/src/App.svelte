<script lang="ts">
  import { MediaQuery } from "svelte/reactivity";
  import KeyDialog from "$components/approval/KeyDialog.svelte";
  import DropTarget from "$components/shell/DropTarget.svelte";
  import Palette from "$components/shell/Palette.svelte";
  import Sidebar from "$components/shell/Sidebar.svelte";
  import Toasts from "$components/shell/Toasts.svelte";
  import UpdateDialog from "$components/shell/UpdateDialog.svelte";
  import { events, until } from "$lib/backend";
  import { offer, perform, performShortcut } from "$lib/state/actions.svelte";
  import { key } from "$lib/state/key.svelte";
  import { router } from "$lib/state/router.svelte";
  import { attempt } from "$lib/state/toasts.svelte";
  import { updates } from "$lib/state/updates.svelte";
  import { workspace } from "$lib/state/workspace.svelte";
  import { everywhere } from "./views/everywhere";
  import Inbox from "./views/inbox/Inbox.svelte";
  import ProjectFrame from "./views/ProjectFrame.svelte";
  import Review from "./views/review/Review.svelte";
  import Settings from "./views/settings/Settings.svelte";
  import Gallery from "./views/templates/Gallery.svelte";
  import Import from "./views/transfer/Import.svelte";
  import SetUp from "./views/welcome/SetUp.svelte";
  import Welcome from "./views/welcome/Welcome.svelte";

  let paletteOpen = $state(false);
  const systemIsDark = new MediaQuery("prefers-color-scheme: dark");
  const { route } = $derived(router);
  const project = $derived(workspace.find(router.root));

  key.reload();
  $effect(() => workspace.follow());
  $effect(() => updates.follow());
  $effect(() => until(events.menuChosen.listen(({ payload }) => perform(payload))));
  $effect(() => {
    const system = systemIsDark.current ? "dark" : "light";
    document.documentElement.dataset.theme = workspace.theme === "system" ? system : workspace.theme;
  });
  offer(() => everywhere(() => (paletteOpen = true)));

  /** The web view's own menu offers Reload and Back, which mean nothing here. Text keeps its menu. */
  function oncontextmenu(event: MouseEvent) {
    const editable = event.target instanceof Element && event.target.closest("input, textarea");
    if (!editable && getSelection()?.isCollapsed) event.preventDefault();
  }
</script>

<svelte:window onkeydown={performShortcut} {oncontextmenu} />

{#if workspace.loaded}
  <div class="app">
    <Sidebar />
    <main>
      {#if route.page === "set-up"}
        {#key route.folder}
          <SetUp folder={route.folder} />
        {/key}
      {:else if route.page === "import"}
        {#key route}
          <Import folder={route.folder} source={route.source} />
        {/key}
      {:else if route.page === "templates"}
        {#key route}
          <Gallery {project} folder={route.folder} />
        {/key}
      {:else if route.page === "settings"}
        <Settings />
      {:else if route.page === "project" && project}
        {#key project}
          <ProjectFrame {project} screen={route.screen} subject={route.subject} />
        {/key}
      {:else if route.page === "review" && project}
        {#key route}
          <Review {project} id={route.request} />
        {/key}
      {:else if route.page === "welcome"}
        <Welcome />
      {:else}
        <Inbox />
      {/if}
    </main>
  </div>
{/if}

{#if paletteOpen}
  <Palette onclose={() => (paletteOpen = false)} />
{/if}
{#if updates.reading && updates.release}
  <UpdateDialog release={updates.release} />
{/if}
{#if key.asking}
  <KeyDialog />
{/if}
<DropTarget ondrop={(path) => attempt(() => workspace.open(path))} />
<Toasts />

<style>
  .app {
    display: grid;
    grid-template-columns: clamp(184px, 17vw, 232px) minmax(0, 1fr);
    height: 100%;
  }
  /* It does not clip: masking its round corners makes each scrolled frame cost about three times as much. */
  main {
    display: flex;
    flex-direction: column;
    min-height: 0;
    margin: 8px 8px 8px 0;
    border: 1px solid var(--line);
    border-radius: 12px;
    background: var(--page);
    box-shadow: var(--shadow-sm);
  }
  @media (max-width: 1050px) {
    .app {
      --gutter: 20px;
    }
  }
</style>
