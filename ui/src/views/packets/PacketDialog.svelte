<!-- @component The form for a new packet, or with `id`, for a planned one. -->
<script lang="ts">
  import { Plus, X } from "@lucide/svelte";
  import { onMount } from "svelte";
  import Button from "$components/shared/Button.svelte";
  import Choice from "$components/shared/Choice.svelte";
  import Disclosure from "$components/shared/Disclosure.svelte";
  import Field from "$components/shared/Field.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Select from "$components/shared/Select.svelte";
  import { follow } from "$components/track/follow";
  import { commands, type PacketCard, type PacketForm, type PacketRecord } from "$lib/backend";
  import { words } from "$lib/format";
  import type { Project } from "$lib/state/project.svelte";
  import { Task } from "$lib/state/task.svelte";

  interface Props {
    project: Project;
    track: string;
    id?: string;
    cards: PacketCard[];
    onclose: () => void;
  }

  let { project, track, id, cards, onclose }: Props = $props();
  let form = $state<PacketForm>();
  let sought = $state("");
  const task = new Task();

  type List = "checks" | "claims" | "confirm" | "scope" | "tools" | "seals";
  const risks = (["standard", "elevated", "critical"] as const).map((value) => ({
    value,
    label: words(value),
  }));
  const records: Record<PacketRecord, string> = {
    "read-back": "It changes an outside system, and must read the change back",
    decision: "It must record a decision",
    "anti-pattern": "It must record what to avoid",
    lesson: "It must share a lesson with other projects",
    member: "It must register a workstream",
    "roll-up": "It must roll the workstreams up",
  };
  const stages = $derived([
    { value: "", label: "Any" },
    ...(project.overview.value?.status?.ladder ?? []).map((rung) => ({ value: rung.id, label: rung.title })),
  ]);
  const candidates = $derived(
    cards
      .filter((card) => sought && card.id !== id && !form?.after.includes(card.id))
      .filter((card) => `${card.title} ${card.id}`.toLowerCase().includes(sought.toLowerCase()))
      .slice(0, 4),
  );

  onMount(() => {
    task.run(async () => (form = await commands.packetForm(project.root, id ?? null)));
  });

  async function save() {
    if (!form) return;
    const filled = $state.snapshot(form);
    for (const list of ["checks", "claims", "confirm", "scope", "tools", "seals"] as const) {
      filled[list] = filled[list].filter((line) => line.trim());
    }
    if (id) follow(project, await commands.editPacket(project.root, id, filled));
    else await commands.addPacket(project.root, track, filled).then(() => project.changed());
    onclose();
  }

  function comeAfter(card: PacketCard) {
    form?.after.push(card.id);
    sought = "";
  }
</script>

{#snippet lines(it: PacketForm, list: List, label: string, placeholder: string)}
  <Field {label}>
    <textarea
      rows={Math.min(6, Math.max(1, it[list].length))}
      spellcheck="false"
      {placeholder}
      bind:value={() => it[list].join("\n"), (text) => (it[list] = text.split("\n"))}
    ></textarea>
  </Field>
{/snippet}

{#if form || task.failure}
  <Modal wide title={id ? "Edit the packet" : "Add a packet"} {onclose} onsubmit={() => task.run(save)}>
    <Problem failure={task.failure} />
    {#if form}
      <Field label="Title"
        ><input bind:value={form.title} required placeholder="What it is to do, in one sitting"></Field
      >
      <Field label="Detail"
        ><textarea rows="2" bind:value={form.detail} placeholder="How to go about it"></textarea></Field
      >
      {@render lines(form, "checks", "Commands that must pass", "One to a line: npm test")}
      {@render lines(
        form,
        "claims",
        "Claims that must hold",
        "One to a line: sections report.md Summary Risks",
      )}
      {@render lines(form, "confirm", "What you will confirm", "One to a line: The wording is right")}
      <Field label="Comes after"><input bind:value={sought} placeholder="Find a packet by its title"></Field>
      {#if form.after.length + candidates.length > 0}
        <div class="card list">
          {#each candidates as card (card.id)}
            <button type="button" class="item soft" onclick={() => comeAfter(card)}>
              <Plus size={14} /><span class="grow clip">{card.title}</span>
            </button>
          {/each}
          {#each form.after as other, index (other)}
            {const title = $derived(cards.find((card) => card.id === other)?.title ?? other)}
            <div class="item">
              <span class="grow clip">{title}</span>
              <Button
                look="quiet"
                icon={X}
                aria-label="No longer after {title}"
                onclick={() => form?.after.splice(index, 1)}
              />
            </div>
          {/each}
        </div>
      {/if}
      <div class="card">
        <Disclosure>
          {#snippet summary()}
            <span class="grow">Risk, phase and limits</span>
          {/snippet}
          <div class="row">
            <Choice label="Risk" options={risks} bind:value={form.risk} />
            <span class="meta">You sign a critical packet off.</span>
          </div>
          <div class="pair">
            <Field label="Phase"><input bind:value={form.phase}></Field>
            <Field label="Stage"><Select options={stages} bind:value={form.stage} /></Field>
          </div>
          {@render lines(
            form,
            "scope",
            "Files that it may change",
            "All of them. One glob to a line: src/**",
          )}
          {@render lines(form, "seals", "Files that no later packet may change", "One to a line")}
          {@render lines(form, "tools", "Tools that the agent must have", "One to a line")}
          <label class="row"><input type="checkbox" bind:checked={form.readOnly}>It may change no file</label>
          {#each Object.entries(records) as [record, label] (record)}
            <label class="row"><input type="checkbox" value={record} bind:group={form.records}>{label}</label>
          {/each}
        </Disclosure>
      </div>
    {/if}
    {#snippet actions()}
      <Button type="submit" look="primary" busy={task.busy}>{id ? "Save" : "Add"}</Button>
    {/snippet}
  </Modal>
{/if}

<style>
  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 12px;
  }
  .card {
    flex: none;
  }
</style>
