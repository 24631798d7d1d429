<!-- @component Asks what to export, and in which form. -->
<script lang="ts">
  import { ClipboardCopy } from "@lucide/svelte";
  import { untrack } from "svelte";
  import Button from "$components/shared/Button.svelte";
  import Choice from "$components/shared/Choice.svelte";
  import Field from "$components/shared/Field.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Select from "$components/shared/Select.svelte";
  import { commands, type ExportFormat } from "$lib/backend";
  import type { Project } from "$lib/state/project.svelte";
  import { Task } from "$lib/state/task.svelte";
  import { toasts } from "$lib/state/toasts.svelte";

  let { project, onclose }: { project: Project; onclose: () => void } = $props();
  let format = $state<ExportFormat>("html");
  let about = $state("");
  const choices = untrack(() => project.live(() => commands.exportChoices(project.root)));
  const task = new Task();

  const formats = [
    {
      value: "html",
      label: "HTML",
      help: "One page of proof, decisions and approvals, for a client or an auditor.",
    },
    {
      value: "markdown",
      label: "Markdown",
      help: "The same without output and signatures, for a pull request.",
    },
    { value: "jsonl", label: "JSON Lines", help: "Every event of the log, one on each line." },
  ] as const;
  const options = $derived([
    { value: "", label: "The whole project" },
    ...(choices.value ?? []).map(({ kind, id, title }) => ({
      value: `${kind}:${id}`,
      label: `${kind}: ${title}`,
    })),
  ]);
  const selection = $derived.by(() => {
    const chosen = choices.value?.find(({ kind, id }) => format !== "jsonl" && about === `${kind}:${id}`);
    const named = (kind: string) => (chosen?.kind === kind ? chosen.id : null);
    return { stage: named("Stage"), track: named("Track"), packets: [named("Packet") ?? []].flat() };
  });

  async function save() {
    const path = await commands.saveExport(project.root, format, selection);
    if (!path) return;
    toasts.show({ tone: "good", title: "Exported", text: path });
    onclose();
  }

  // WebKit lets a page copy only during the click, so the text is fetched beforehand.
  const markdown = untrack(() =>
    project.live(() => {
      const asked = selection;
      if (format !== "markdown") return undefined;
      return commands.exportText(project.root, format, asked).then((text) => ({ asked, text }));
    }),
  );
  const ready = $derived(JSON.stringify(markdown.value?.asked) === JSON.stringify(selection));

  async function copy() {
    await navigator.clipboard.writeText(markdown.value?.text ?? "");
    toasts.show({ tone: "good", title: "Copied" });
    onclose();
  }
</script>

<Modal title="Export" {onclose} onsubmit={() => task.run(save)}>
  <div class="row"><Choice label="Format" options={formats} bind:value={format} /></div>
  <p class="meta">{formats.find(({ value }) => value === format)?.help}</p>
  {#if format !== "jsonl"}
    <Field label="About"><Select {options} bind:value={about} /></Field>
  {/if}
  <Problem failure={task.failure ?? markdown.failure} />
  {#snippet aside()}
    {#if format === "markdown"}
      <Button icon={ClipboardCopy} disabled={!ready} onclick={() => task.run(copy)}>Copy</Button>
    {/if}
  {/snippet}
  {#snippet actions()}
    <Button type="submit" look="primary" busy={task.busy}>Save…</Button>
  {/snippet}
</Modal>
