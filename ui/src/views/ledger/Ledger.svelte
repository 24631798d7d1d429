<script lang="ts">
  import {
    Camera,
    ClipboardList,
    FlaskConical,
    ListChecks,
    NotebookPen,
    Plus,
    Send,
    Sparkles,
  } from "@lucide/svelte";
  import { untrack } from "svelte";
  import Gallery from "$components/capture/Gallery.svelte";
  import Button from "$components/shared/Button.svelte";
  import Choice from "$components/shared/Choice.svelte";
  import Copy from "$components/shared/Copy.svelte";
  import Empty from "$components/shared/Empty.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import Markdown from "$components/shared/Markdown.svelte";
  import Menu from "$components/shared/Menu.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Page from "$components/shared/Page.svelte";
  import SuggestionRow from "$components/suggestion/SuggestionRow.svelte";
  import { commands } from "$lib/backend";
  import { offer } from "$lib/state/actions.svelte";
  import { router } from "$lib/state/router.svelte";
  import { attempt } from "$lib/state/toasts.svelte";
  import type { ScreenProps } from "../screens";
  import ClaimsDialog from "./ClaimsDialog.svelte";
  import Hypotheses from "./Hypotheses.svelte";
  import NoteDialog from "./NoteDialog.svelte";
  import NoteForm from "./NoteForm.svelte";
  import Notes from "./Notes.svelte";

  /** `subject` is a note's id, or "suggestions". */
  let { project, subject }: ScreenProps = $props();

  let view = $state<"notes" | "hypotheses" | "captures" | "suggestions">(
    untrack(() => (subject === "suggestions" ? subject : "notes")),
  );
  let dialog = $state<"note" | "claims">();
  let handoff = $state<string>();
  const suggestions = untrack(() => project.live(() => commands.suggestions(project.root)));
  const captures = untrack(() =>
    project.live(() => (view === "captures" ? commands.captures(project.root, null) : undefined)),
  );
  const suggested = $derived(suggestions.value?.length ? ` (${suggestions.value.length})` : "");
  const options = $derived([
    { value: "notes", label: "Notes", icon: NotebookPen },
    { value: "hypotheses", label: "Hypotheses", icon: FlaskConical },
    { value: "captures", label: "Captures", icon: Camera },
    { value: "suggestions", label: `Suggestions${suggested}`, icon: Sparkles },
  ] as const);

  async function capture() {
    const file = await commands.pickFile("Capture a file");
    if (!file) return;
    await commands.captureFile(project.root, file);
    view = "captures";
  }

  async function send() {
    const file = await commands.pickFile("Choose the file to send");
    const folder = file && (await commands.pickFolder());
    if (!file || !folder) return;
    await commands.sendFile(project.root, file, folder);
    view = "captures";
  }

  const showHandoff = () => attempt(async () => (handoff = await commands.handoff(project.root)));
  const add = { id: "add-note", title: "Add a note", icon: Plus, keys: "N", run: () => (dialog = "note") };
  const more = [
    { id: "handoff", title: "Show the handoff", icon: ClipboardList, run: showHandoff },
    { id: "claims", title: "Try the claims again", icon: ListChecks, run: () => (dialog = "claims") },
    { id: "capture", title: "Capture a file…", icon: Camera, run: () => attempt(capture) },
    { id: "send", title: "Send a file…", icon: Send, run: () => attempt(send) },
  ];
  offer(() => [add, ...more].map((action) => ({ ...action, group: "This screen" })));
</script>

<div class="tools row">
  <Choice label="Part of the ledger" {options} bind:value={view} />
  <span class="grow"></span>
  <Button look="primary" icon={Plus} onclick={add.run}>Add a note</Button>
  <Menu label="More for the ledger" actions={more} />
</div>

{#if view === "notes"}
  <Notes {project} />
{:else if view === "hypotheses"}
  <Hypotheses {project} />
{:else if view === "captures"}
  <Loaded source={captures}>
    {#snippet children(found)}
      {#if found.length > 0}
        <Page><Gallery root={project.root} captures={found} /></Page>
      {:else}
        <Empty
          icon={Camera}
          title="Nothing captured yet"
          text="Screenshots and logs are kept here by their hash. Agents add them with `sprag capture`."
        >
          <Button onclick={() => attempt(capture)}>Capture a file</Button>
        </Empty>
      {/if}
    {/snippet}
  </Loaded>
{:else}
  <Loaded source={suggestions}>
    {#snippet children(found)}
      {#if found.length > 0}
        <Page>
          <div class="stack">
            {#each found as suggestion (suggestion.id)}
              <SuggestionRow {project} {suggestion} />
            {/each}
          </div>
        </Page>
      {:else}
        <Empty
          icon={Sparkles}
          title="Nothing to suggest"
          text="When a command, a failure or a correction keeps coming up, Sprag offers to make it a gate or a rule."
        />
      {/if}
    {/snippet}
  </Loaded>
{/if}

{#if dialog === "note"}
  <NoteForm
    {project}
    kind={view === "hypotheses" ? "hypothesis" : undefined}
    onclose={() => (dialog = undefined)}
  />
{:else if dialog === "claims"}
  <ClaimsDialog {project} onclose={() => (dialog = undefined)} />
{:else if handoff}
  <Modal title="Handoff" wide onclose={() => (handoff = undefined)}>
    <div class="row soft">
      <span class="grow">All that someone who comes back cold needs to know.</span>
      <Copy text={handoff} label="Copy the handoff" />
    </div>
    <Markdown text={handoff} />
  </Modal>
{:else if subject && subject !== "suggestions"}
  <NoteDialog
    {project}
    id={subject}
    onclose={() => router.replace({ page: "project", root: project.root, screen: "ledger" })}
  />
{/if}

<style>
  .tools {
    width: 100%;
    max-width: 1180px;
    margin: 0 auto;
    padding: 16px var(--gutter) 0;
  }
</style>
