<script lang="ts">
  import { ArrowUp, NotebookPen, SearchX } from "@lucide/svelte";
  import { untrack } from "svelte";
  import { VList, type VListHandle } from "virtua/svelte";
  import { kindOptions } from "$components/note/kinds";
  import NoteRow from "$components/note/NoteRow.svelte";
  import Button from "$components/shared/Button.svelte";
  import Empty from "$components/shared/Empty.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import SearchField from "$components/shared/SearchField.svelte";
  import Select from "$components/shared/Select.svelte";
  import { arrows } from "$lib/arrows";
  import { commands, type NoteKind } from "$lib/backend";
  import { plural } from "$lib/format";
  import type { Project } from "$lib/state/project.svelte";
  import { router } from "$lib/state/router.svelte";

  let { project }: { project: Project } = $props();

  const PAGE = 200;
  const options = [{ value: "all" as const, label: "Every kind" }, ...kindOptions];
  let search = $state("");
  let kind = $state<NoteKind | "all">("all");
  let limit = $state(PAGE);
  let list = $state<VListHandle>();
  /** While the person reads further down, notes newer than this one wait, so that nothing moves under them. */
  let anchor = $state<string>();

  const ledger = untrack(() =>
    project.live(() =>
      commands.ledger(project.root, {
        search,
        kind: kind === "all" ? null : kind,
        tag: null,
        superseded: true,
        skip: 0,
        limit,
      }),
    ),
  );
  const all = $derived(ledger.value?.notes ?? []);
  const waiting = $derived(
    Math.max(
      0,
      all.findIndex(({ id }) => id === anchor),
    ),
  );
  const notes = $derived(all.slice(waiting));

  $effect(() => {
    void [search, kind];
    limit = PAGE;
    untrack(toTop);
  });

  function toTop() {
    list?.scrollTo(0);
    anchor = undefined;
  }

  function onscroll(offset: number) {
    anchor = offset < 8 ? undefined : notes[0]?.id;
    const nearEnd = list && list.findItemIndex(offset) > all.length - PAGE / 2;
    if (nearEnd && ledger.value?.more) limit = all.length + PAGE;
  }
</script>

<div class="line row filters">
  <SearchField label="Search the notes" bind:value={search} />
  <Select label="Kind" {options} bind:value={kind} />
  <span class="grow"></span>
  {#if waiting > 0}
    <Button look="quiet" icon={ArrowUp} onclick={toTop}>{plural(waiting, "new note")}</Button>
  {/if}
</div>

<Loaded source={ledger}>
  {#snippet children()}
    {#if notes.length > 0}
      <div class="notes" {@attach arrows}>
        <VList bind:this={list} data={notes} getKey={(note) => note.id} {onscroll}>
          {#snippet children(note)}
            <div class="line">
              <NoteRow {note} onclick={() => router.open(project.root, "ledger", note.id)} />
            </div>
          {/snippet}
        </VList>
      </div>
    {:else if search || kind !== "all"}
      <Empty icon={SearchX} title="No note matches" text="Try fewer words, or every kind." />
    {:else}
      <Empty
        icon={NotebookPen}
        title="No notes yet"
        text="Decisions, findings and dead ends go here, so that nobody has to find them out twice. Agents add them with `sprag note`."
      />
    {/if}
  {/snippet}
</Loaded>

<style>
  .line {
    width: 100%;
    max-width: 1180px;
    margin: 0 auto;
    padding: 0 calc(var(--gutter) - 14px);
  }
  .line :global(.item) {
    border-radius: var(--radius);
  }
  .filters {
    padding: 14px var(--gutter) 8px;
  }
  .notes {
    flex: 1;
    min-height: 0;
  }
</style>
