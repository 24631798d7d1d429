<script lang="ts" module>
  import { SvelteMap } from "svelte/reactivity";
  import type { PlanView } from "$lib/backend";

  /** Unsaved edits by project, so that leaving the screen loses none. */
  const drafts = new SvelteMap<string, { text: string; base: PlanView }>();
</script>

<script lang="ts">
  import { FileText, Pencil, Save, Signature } from "@lucide/svelte";
  import { untrack } from "svelte";
  import Button from "$components/shared/Button.svelte";
  import Empty from "$components/shared/Empty.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import Markdown from "$components/shared/Markdown.svelte";
  import Notice from "$components/shared/Notice.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Section from "$components/shared/Section.svelte";
  import { commands } from "$lib/backend";
  import { offer } from "$lib/state/actions.svelte";
  import { key } from "$lib/state/key.svelte";
  import { Task } from "$lib/state/task.svelte";
  import type { ScreenProps } from "../screens";

  let { project }: ScreenProps = $props();

  const file = untrack(() => project.live(() => commands.plan(project.root)));
  const draft = $derived(drafts.get(project.root));
  const overtaken = $derived(draft && file.value && file.value.revision !== draft.base.revision);
  const task = new Task();

  function edit() {
    task.failure = undefined;
    if (file.value) drafts.set(project.root, { text: file.value.text, base: file.value });
  }

  function save(sign: boolean, revision = draft?.base.revision) {
    return task.run(async () => {
      const { root } = project;
      if (!draft || !revision) return;
      // A text box turns every line ending into LF.
      const text = draft.base.text.includes("\r\n") ? draft.text.replace(/\r?\n/g, "\r\n") : draft.text;
      if (sign && !(await key.require())) return;
      file.value = await commands.savePlan(root, text, revision);
      drafts.delete(root);
    });
  }

  offer(() => [
    draft
      ? {
          id: "save-plan",
          title: "Save the plan",
          group: "Plan",
          icon: Save,
          keys: "Mod+S",
          run: () => save(false),
        }
      : { id: "edit-plan", title: "Edit the plan", group: "Plan", icon: Pencil, keys: "E", run: edit },
  ]);
</script>

<Section title="plan.md">
  {#snippet actions()}
    {#if draft}
      <Button look="quiet" onclick={() => drafts.delete(project.root)}>Discard</Button>
      {#if !key.status?.unlocked}
        <Button disabled={task.busy} onclick={() => save(false)}>Save</Button>
      {/if}
      <Button look="primary" icon={Signature} busy={task.busy} onclick={() => save(true)}
        >Sign and save</Button
      >
    {:else}
      <Button icon={Pencil} onclick={edit}>Edit</Button>
    {/if}
  {/snippet}
  <Loaded source={file}>
    {#snippet children({ text, problem, revision })}
      {#if draft}
        {#if overtaken && !task.busy}
          <Notice
            tone="warn"
            title="plan.md was changed while you were editing"
            text="Discard your edit to see that change."
          >
            <Button look="danger" onclick={() => save(false, revision)}>Overwrite it</Button>
          </Notice>
        {:else}
          <Problem failure={task.failure} />
        {/if}
        <textarea
          aria-label="The plan's text"
          spellcheck="false"
          bind:value={
            () => draft?.text ?? "",
            (typed) => draft && drafts.set(project.root, { ...draft, text: typed })
          }
          {@attach (box) => box.focus()}
        ></textarea>
        <p class="meta">
          An unsigned change to the non-goals, constraints or success criteria comes back as a request.
        </p>
      {:else}
        <Problem failure={problem ?? undefined} />
        <div class="card sheet">
          {#if text.trim()}
            <Markdown {text} />
          {:else}
            <Empty
              icon={FileText}
              title="The plan is empty"
              text="Say what you are building, for whom, and what to leave out."
            />
          {/if}
        </div>
      {/if}
    {/snippet}
  </Loaded>
</Section>

<style>
  .sheet {
    padding: 22px 26px 18px;
  }
  textarea {
    height: calc(100vh - 230px);
    padding: 14px 16px;
    border-radius: var(--radius-lg);
    font: var(--text-sm) / 1.65 var(--mono);
  }
</style>
