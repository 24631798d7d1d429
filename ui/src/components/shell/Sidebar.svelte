<script lang="ts">
  import {
    CircleAlert,
    CircleArrowUp,
    FolderDown,
    GitBranch,
    Inbox,
    Plus,
    Search,
    Settings,
  } from "@lucide/svelte";
  import Button from "$components/shared/Button.svelte";
  import Count from "$components/shared/Count.svelte";
  import Keys from "$components/shared/Keys.svelte";
  import { arrows } from "$lib/arrows";
  import { perform } from "$lib/state/actions.svelte";
  import { countWaiting } from "$lib/state/inbox";
  import { router } from "$lib/state/router.svelte";
  import { updates } from "$lib/state/updates.svelte";
  import { workspace } from "$lib/state/workspace.svelte";
  import Initial from "./Initial.svelte";
  import Logo from "./Logo.svelte";

  const current = (is: boolean) => (is ? "page" : undefined);
  const { page } = $derived(router.route);
</script>

<nav aria-label="Sprag" {@attach arrows}>
  <div class="brand row"><Logo size={24} /><strong>Sprag</strong></div>
  <button type="button" class="link" onclick={() => perform("palette")}>
    <Search size={15} /><span class="grow">Search</span><Keys keys="Mod+K" />
  </button>
  <button
    type="button"
    class="link"
    aria-current={current(page === "inbox")}
    onclick={() => perform("inbox")}
  >
    <Inbox size={15} /><span class="grow">Inbox</span><Count
      count={countWaiting(workspace.projects)}
      urgent
    />
  </button>

  <div class="heading row meta">
    <span class="grow">Projects</span>
    <Button
      look="quiet"
      icon={Plus}
      aria-label="Add a project"
      title="Add a project"
      onclick={() => router.go({ page: "welcome" })}
    />
  </div>
  <div class="projects">
    {#each workspace.projects as project (project.root)}
      <button
        type="button"
        class={["link", { worktree: project.worktree }]}
        title={project.root}
        aria-current={current(router.root === project.root)}
        onclick={() => router.open(project.root)}
      >
        {#if project.worktree}
          <GitBranch size={14} />
        {:else}
          <Initial name={project.name} />
        {/if}
        <span class="grow clip">{project.name}</span>
        {#if project.overview.failure}
          <span class="trouble" role="img" aria-label="Cannot be opened"><CircleAlert size={14} /></span>
        {:else}
          <Count count={countWaiting([project])} />
        {/if}
      </button>
    {/each}
  </div>

  <button type="button" class="drop meta" onclick={() => perform("open-folder")}>
    <FolderDown size={16} />Drop a folder here
  </button>
  {#if updates.release}
    <button type="button" class="link news" onclick={() => (updates.reading = true)}>
      <CircleArrowUp size={15} /><span class="clip">Update to {updates.release.version}</span>
    </button>
  {/if}
  <button
    type="button"
    class="link"
    aria-current={current(page === "settings")}
    onclick={() => perform("settings")}
  >
    <Settings size={15} />Settings
  </button>
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    gap: 1px;
    min-height: 0;
    padding: 8px 10px 10px;
  }
  .brand {
    flex: none;
    height: 52px;
    padding: 0 4px;
    gap: 6px;
  }
  .brand strong {
    font-size: var(--text-lg);
    font-weight: 620;
    letter-spacing: -0.01em;
  }
  .link {
    display: flex;
    flex: none;
    align-items: center;
    gap: 9px;
    width: 100%;
    height: 30px;
    padding: 0 8px;
    border-radius: var(--radius);
    outline-offset: -2px;
    color: var(--ink-soft);
    font-weight: 500;
  }
  .link:hover,
  .drop:hover {
    background: var(--hover);
  }
  .link[aria-current] {
    background: var(--selected);
    color: var(--ink);
  }
  .news {
    color: var(--accent);
  }
  .worktree {
    padding-left: 24px;
    font-weight: 400;
  }
  .heading {
    margin-top: 14px;
    padding-left: 8px;
    font-weight: 500;
  }
  .projects {
    flex: 1;
    overflow-y: auto;
  }
  .trouble {
    display: flex;
    color: var(--bad);
  }
  .drop {
    display: grid;
    justify-items: center;
    gap: 4px;
    margin: 8px 0;
    padding: 12px 0;
    border: 1px dashed var(--line-strong);
    border-radius: var(--radius-lg);
  }
</style>
