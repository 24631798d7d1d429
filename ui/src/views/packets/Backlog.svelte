<script lang="ts">
  import { GitBranch, Lightbulb, Network, Trash2 } from "@lucide/svelte";
  import { untrack } from "svelte";
  import { VList } from "virtua/svelte";
  import Ago from "$components/shared/Ago.svelte";
  import Button from "$components/shared/Button.svelte";
  import Empty from "$components/shared/Empty.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import Menu from "$components/shared/Menu.svelte";
  import { commands, type Idea } from "$lib/backend";
  import type { Project } from "$lib/state/project.svelte";
  import { attempt, toasts } from "$lib/state/toasts.svelte";
  import SpawnDialog from "./SpawnDialog.svelte";

  let { project }: { project: Project } = $props();
  let text = $state("");
  let spawning = $state.raw<Idea>();

  const ideas = untrack(() => project.live(() => commands.backlog(project.root)));
  const act = (work: Promise<unknown>, title?: string) =>
    attempt(async () => {
      await work;
      project.changed();
      if (title) toasts.show({ tone: "good", title });
    });

  function keep(event: SubmitEvent) {
    event.preventDefault();
    act(commands.keepIdea(project.root, text).then(() => (text = "")));
  }

  const actions = (idea: Idea) => [
    {
      id: "track",
      title: "Make it a track",
      icon: GitBranch,
      run: () => act(commands.promoteIdea(project.root, idea.id, "track"), "Added as a parked track"),
    },
    { id: "workstream", title: "Make it a workstream", icon: Network, run: () => (spawning = idea) },
    { id: "drop", title: "Drop", icon: Trash2, run: () => act(commands.dropIdea(project.root, idea.id)) },
  ];
</script>

<form class="row" onsubmit={keep}>
  <input
    aria-label="An idea for later"
    placeholder="An idea for later. It disturbs nothing that is under way."
    bind:value={text}
  >
  <Button type="submit" disabled={!text.trim()}>Keep</Button>
</form>

<Loaded source={ideas}>
  {#snippet children(list)}
    {#if list.length === 0}
      <Empty
        icon={Lightbulb}
        title="The backlog is empty"
        text="Agents put stray ideas here with `sprag later`, and so can you."
      />
    {:else}
      <VList data={list} getKey={(idea) => idea.id} itemSize={46}>
        {#snippet children(idea)}
          <div class="item">
            <span class="grow wrap">{idea.text}</span>
            <Ago time={idea.captured} />
            <Button
              onclick={() =>
                act(commands.promoteIdea(project.root, idea.id, "packet"), "Planned on the active track")}
              >Plan it</Button
            >
            <Menu label="More for “{idea.text}”" actions={actions(idea)} />
          </div>
        {/snippet}
      </VList>
    {/if}
  {/snippet}
</Loaded>

{#if spawning}
  <SpawnDialog {project} from={spawning.id} purpose={spawning.text} onclose={() => (spawning = undefined)} />
{/if}

<style>
  form {
    flex: none;
    padding: 12px var(--gutter) 8px;
  }
  .item {
    width: auto;
    margin: 0 var(--gutter);
    padding-inline: 10px 0;
    border-bottom: 1px solid var(--line);
  }
</style>
