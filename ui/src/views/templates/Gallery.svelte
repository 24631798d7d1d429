<!-- @component The templates, for a new track of `project`, for `folder`, or for a new project. -->
<script lang="ts">
  import {
    ArrowLeft,
    Briefcase,
    Code,
    Globe,
    Handshake,
    Megaphone,
    PenLine,
    SearchX,
    User,
  } from "@lucide/svelte";
  import Button from "$components/shared/Button.svelte";
  import Empty from "$components/shared/Empty.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import Page from "$components/shared/Page.svelte";
  import SearchField from "$components/shared/SearchField.svelte";
  import Section from "$components/shared/Section.svelte";
  import type { Icon } from "$components/shared/types";
  import { commands, type TemplateView } from "$lib/backend";
  import { groupBy } from "$lib/group";
  import { Live } from "$lib/state/live.svelte";
  import type { Project } from "$lib/state/project.svelte";
  import { router } from "$lib/state/router.svelte";
  import Form from "./Form.svelte";

  let { project, folder }: { project?: Project; folder?: string } = $props();
  let search = $state("");
  let chosen = $state.raw<TemplateView>();

  const templates = new Live(() => commands.templates());
  const icons: Record<string, Icon> = {
    Software: Code,
    Writing: PenLine,
    Marketing: Megaphone,
    Websites: Globe,
    Sales: Handshake,
    Operations: Briefcase,
  };
  const matches = ({ title, summary, group, name }: TemplateView) =>
    `${title} ${summary} ${group} ${name}`.toLowerCase().includes(search.trim().toLowerCase());

  function back() {
    if (chosen) chosen = undefined;
    else router.back();
  }
</script>

<header class="row">
  <Button look="quiet" icon={ArrowLeft} aria-label="Back" title="Back" onclick={back} />
  <strong class="grow clip">{project ? `A new track for ${project.name}` : "Start from a template"}</strong>
  {#if !chosen}
    <SearchField label="Find a template" bind:value={search} />
  {/if}
</header>

{#if chosen}
  <Form template={chosen} {project} {folder} oncancel={back} />
{:else}
  <Loaded source={templates}>
    {#snippet children(all)}
      {const shelves = $derived(groupBy(all.filter(matches), ({ group }) => group))}
      {#if shelves.length === 0}
        <Empty
          icon={SearchX}
          title="No template matches"
          text="Any track can be saved as a template of your own."
        />
      {:else}
        <Page>
          {#each shelves as [group, shelf] (group)}
            {const Glyph = $derived(icons[group] ?? User)}
            <Section title={group}>
              <div class="shelf">
                {#each shelf as template (template.name)}
                  <button
                    type="button"
                    class="tile"
                    disabled={Boolean(template.problem)}
                    aria-label={template.title}
                    onclick={() => (chosen = template)}
                  >
                    <span class="row"><Glyph size={15} /><strong class="wrap">{template.title}</strong></span>
                    <span class="soft grow wrap">{template.problem ?? template.summary}</span>
                    <span class="meta clip">{template.phases.map(({ title }) => title).join(" → ")}</span>
                  </button>
                {/each}
              </div>
            </Section>
          {/each}
        </Page>
      {/if}
    {/snippet}
  </Loaded>
{/if}

<style>
  header {
    flex: none;
    height: 46px;
    padding: 0 var(--gutter) 0 calc(var(--gutter) - 8px);
    border-bottom: 1px solid var(--line);
  }
  .shelf {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(205px, 1fr));
    gap: 10px;
  }
  .tile {
    display: flex;
    flex-direction: column;
    align-items: stretch;
    gap: 5px;
    padding: 12px 14px;
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    background: var(--card);
    box-shadow: var(--shadow-sm);
  }
  .tile:enabled:hover {
    border-color: var(--accent);
  }
  .tile :global(svg) {
    color: var(--accent);
  }
  .soft {
    font-size: var(--text-sm);
  }
</style>
