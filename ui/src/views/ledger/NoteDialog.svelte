<script lang="ts">
  import { Link, Package, Quote, Replace, Scale, Undo2 } from "@lucide/svelte";
  import { untrack } from "svelte";
  import { kinds, stateTones } from "$components/note/kinds";
  import Evidence from "$components/proof/Evidence.svelte";
  import Source from "$components/proof/Source.svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Button from "$components/shared/Button.svelte";
  import Field from "$components/shared/Field.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Notice from "$components/shared/Notice.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import { commands } from "$lib/backend";
  import { dateAndTime, words } from "$lib/format";
  import type { Project } from "$lib/state/project.svelte";
  import { router } from "$lib/state/router.svelte";
  import { Task } from "$lib/state/task.svelte";
  import NoteForm from "./NoteForm.svelte";

  let { project, id, onclose }: { project: Project; id: string; onclose: () => void } = $props();

  const detail = untrack(() => project.live(() => commands.noteDetail(project.root, id)));
  const task = new Task();
  let step = $state<"supersede" | "cite" | "withdraw">();
  let reason = $state("");
  const note = $derived(detail.value?.note);
  const openPacket = $derived(project.overview.value?.status?.packet);
  const back = () => (step = undefined);
  const withdraw = () => task.run(() => commands.withdrawNote(project.root, id, reason).then(back));
</script>

{#snippet link(label: string, target: string, text: string | null, screen = "ledger")}
  <button type="button" class="item" onclick={() => router.open(project.root, screen, target)}>
    <span class="meta row label"><Link size={13} />{label}</span>
    <span class="grow clip">{text}</span>
    <code class="meta">{target}</code>
  </button>
{/snippet}

{#if step === "withdraw"}
  <Modal
    title="Withdraw this note"
    description="It stays in the ledger, struck through, and leaves every briefing."
    onclose={back}
    onsubmit={withdraw}
  >
    <Field label="Reason"><input bind:value={reason} placeholder="Optional"></Field>
    <Problem failure={task.failure} />
    {#snippet actions()}
      <Button type="submit" look="primary" busy={task.busy}>Withdraw</Button>
    {/snippet}
  </Modal>
{:else if step}
  <NoteForm
    {project}
    supersedes={step === "supersede" ? note : undefined}
    cites={step === "cite" ? note : undefined}
    onclose={back}
  />
{:else}
  <Modal title={note ? kinds[note.kind].label : "Note"} wide {onclose}>
    <Loaded source={detail}>
      {#snippet children({ note, claim, cites, citedBy, packets, evidence })}
        <svelte:element this={note.current ? "p" : "del"} class="text wrap"
          ><Inline text={note.text} /></svelte:element
        >
        <div class="row facts">
          {#if note.state}
            <Badge tone={stateTones[note.state]}>{words(note.state)}</Badge>
          {/if}
          {#each note.tags as tag (tag)}
            <Badge>#{tag}</Badge>
          {/each}
          {#each note.files as glob (glob)}
            <code class="soft">{glob}</code>
          {/each}
          <span class="meta">By {note.actor}, {dateAndTime(note.time)} · <code>{note.id}</code></span>
        </div>
        {#if !note.current && !note.supersededBy}
          <Notice title="Withdrawn" text={note.reason} />
        {:else if note.reason}
          <p class="soft wrap">{note.reason}</p>
        {/if}
        {#if claim}
          <p class="row soft">
            <Source by="machine" label="Held when written" /><span class="wrap"><Inline text={claim} /></span>
          </p>
        {/if}
        {#if evidence}
          <Evidence {evidence} command={[evidence.command].flat().join(" ")} />
        {/if}
        {#if note.supersededBy || note.supersedes.length + cites.length + citedBy.length + packets.length > 0}
          <div class="card list">
            {#if note.supersededBy}
              {@render link("Superseded by", note.supersededBy, "The newer note")}
            {/if}
            {#each note.supersedes as old (old)}
              {@render link("Supersedes", old, "The older note")}
            {/each}
            {#each cites as cited (cited.id)}
              {@render link(cited.stale ? "Cites (stale)" : "Cites", cited.id, cited.text)}
            {/each}
            {#each citedBy as other (other.id)}
              {@render link("Cited by", other.id, other.text)}
            {/each}
            {#each packets as packet (packet.id)}
              {@render link(`Packet, ${packet.state}`, packet.id, packet.title, "packets")}
            {/each}
          </div>
        {/if}
        <Problem failure={task.failure} />
        {#if note.current}
          <div class="row">
            <Button icon={Replace} onclick={() => (step = "supersede")}>Supersede</Button>
            <Button
              icon={Scale}
              disabled={note.promoted}
              onclick={() => task.run(() => commands.promoteNote(project.root, id))}
            >
              {note.promoted ? "It is a rule" : "Make it a rule"}
            </Button>
            <span class="grow"></span>
            <Button
              look="quiet"
              icon={Quote}
              title="Add a note that cites this one"
              onclick={() => (step = "cite")}
              >Cite</Button
            >
            {#if openPacket && !packets.some((packet) => packet.id === openPacket.id)}
              <Button
                look="quiet"
                icon={Package}
                onclick={() => task.run(() => commands.citeNote(project.root, id))}
                >Cite in the open packet</Button
              >
            {/if}
            <Button look="quiet" icon={Undo2} onclick={() => (step = "withdraw")}>Withdraw</Button>
          </div>
        {:else if !note.supersededBy && packets.some((packet) => packet.id === openPacket?.id)}
          <div class="row">
            <Button onclick={() => task.run(() => commands.dropCitation(project.root, id))}
              >Drop it from the open packet</Button
            >
          </div>
        {/if}
      {/snippet}
    </Loaded>
  </Modal>
{/if}

<style>
  .text {
    font-size: var(--text-lg);
    white-space: pre-wrap;
  }
  del {
    color: var(--ink-faint);
  }
  .facts {
    flex-wrap: wrap;
  }
  .label {
    flex: none;
    width: 120px;
  }
  .card {
    flex: none;
  }
</style>
