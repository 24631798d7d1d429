<script lang="ts">
  import { FlaskConical } from "@lucide/svelte";
  import { untrack } from "svelte";
  import { stateTones } from "$components/note/kinds";
  import Source from "$components/proof/Source.svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Button from "$components/shared/Button.svelte";
  import Empty from "$components/shared/Empty.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import Page from "$components/shared/Page.svelte";
  import Section from "$components/shared/Section.svelte";
  import { commands, type Note } from "$lib/backend";
  import { words } from "$lib/format";
  import type { Project } from "$lib/state/project.svelte";
  import { router } from "$lib/state/router.svelte";
  import Judge from "./Judge.svelte";

  let { project }: { project: Project } = $props();

  const table = untrack(() => project.live(() => commands.hypotheses(project.root)));
  let judged = $state.raw<Note>();
  const isLive = ({ state }: Note) => state === "open" || state === "suspect";
  const groups = $derived(
    [
      { title: "Still possible", rows: table.value?.filter(({ note }) => isLive(note)) ?? [] },
      { title: "Settled", rows: table.value?.filter(({ note }) => !isLive(note)) ?? [] },
    ].filter(({ rows }) => rows.length > 0),
  );
</script>

<Loaded source={table}>
  {#snippet children()}
    {#if groups.length === 0}
      <Empty
        icon={FlaskConical}
        title="No hypotheses"
        text="When hunting a fault, note each possible cause. This table then shows which are left."
      />
    {:else}
      <Page>
        {#each groups as { title, rows } (title)}
          <Section {title}>
            <div class="card">
              {#each rows as { note, evidence } (note.id)}
                <div class="item">
                  <span class="state"
                    ><Badge tone={stateTones[note.state ?? "open"]}
                      >{words(note.state ?? "open")}</Badge
                    ></span
                  >
                  <button
                    type="button"
                    class="grow lines"
                    onclick={() => router.open(project.root, "ledger", note.id)}
                  >
                    <span class="clip"><Inline text={note.text} /></span>
                    {#if evidence}
                      <span class="meta clip"
                        ><code>{[evidence.command].flat().join(" ")}</code> exited {evidence.exitCode}</span
                      >
                    {:else if note.reason}
                      <span class="meta clip">{note.reason}</span>
                    {/if}
                  </button>
                  {#if note.state !== "open"}
                    <Source by={evidence ? "machine" : "claim"} label={evidence ? undefined : "Argued"} />
                  {/if}
                  <Button onclick={() => (judged = note)}>Judge</Button>
                </div>
              {/each}
            </div>
          </Section>
        {/each}
      </Page>
    {/if}
  {/snippet}
</Loaded>

{#if judged}
  <Judge {project} note={judged} onclose={() => (judged = undefined)} />
{/if}

<style>
  .state {
    display: flex;
    flex: none;
    width: 80px;
  }
  .lines {
    display: grid;
  }
</style>
