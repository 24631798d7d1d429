<script lang="ts">
  import { untrack } from "svelte";
  import { kindOptions, kinds } from "$components/note/kinds";
  import Button from "$components/shared/Button.svelte";
  import Field from "$components/shared/Field.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Select from "$components/shared/Select.svelte";
  import { commands, type Note, type NoteKind } from "$lib/backend";
  import { Job } from "$lib/state/job.svelte";
  import type { Project } from "$lib/state/project.svelte";

  interface Props {
    project: Project;
    kind?: NoteKind;
    supersedes?: Note;
    cites?: Note;
    onclose: () => void;
  }

  let { project, kind: asked = "decision", supersedes, cites, onclose }: Props = $props();

  const old = untrack(() => supersedes);
  let kind = $state(old?.kind ?? untrack(() => asked));
  let text = $state(old?.text ?? "");
  let tags = $state(old?.tags.join(", ") ?? "");
  let files = $state(old?.files.join(", ") ?? "");
  let claim = $state("");
  const job = new Job();

  function save() {
    const note = {
      kind,
      text,
      tags: [tags],
      // A comma between braces belongs to its glob.
      files: files.split(/,(?![^{]*})/),
      cites: cites ? [cites.id] : [],
      supersedes: old ? [old.id] : [],
      claim: claim.trim() || null,
    };
    job.start((reporter) => commands.addNote(project.root, note, reporter).then(onclose));
  }
</script>

<Modal
  title={old ? "Supersede this note" : "Add a note"}
  description={old
    ? "The old one stays in the ledger, struck through."
    : "Briefings carry the notes that bear on their packet."}
  {onclose}
  onsubmit={save}
>
  <Field label="Note"><textarea rows="3" bind:value={text}></textarea></Field>
  <Field label="Kind" help={kinds[kind].help}><Select options={kindOptions} bind:value={kind} /></Field>
  <div class="pair">
    <Field label="Tags"><input bind:value={tags} placeholder="Optional"></Field>
    <Field label="Files"
      ><input bind:value={files} placeholder="Optional, such as src/store" spellcheck="false"></Field
    >
  </div>
  <Field label="Claim"
    ><input bind:value={claim} placeholder="Optional, such as exists report.md" spellcheck="false"></Field
  >
  <Problem failure={job.failure} />
  {#snippet actions()}
    <Button type="submit" look="primary" busy={job.busy}>Save the note</Button>
  {/snippet}
</Modal>

<style>
  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 12px;
  }
</style>
