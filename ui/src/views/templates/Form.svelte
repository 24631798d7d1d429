<!-- @component One template's questions, beside what it will plan. -->
<script lang="ts">
  import { ShieldCheck, Signature } from "@lucide/svelte";
  import Button from "$components/shared/Button.svelte";
  import Field from "$components/shared/Field.svelte";
  import Notice from "$components/shared/Notice.svelte";
  import Page from "$components/shared/Page.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Section from "$components/shared/Section.svelte";
  import ActionBar from "$components/shell/ActionBar.svelte";
  import { follow } from "$components/track/follow";
  import Questions from "$components/track/Questions.svelte";
  import { commands, type TemplateView } from "$lib/backend";
  import type { Project } from "$lib/state/project.svelte";
  import { router } from "$lib/state/router.svelte";
  import { Task } from "$lib/state/task.svelte";
  import { workspace } from "$lib/state/workspace.svelte";

  interface Props {
    template: TemplateView;
    project?: Project;
    folder?: string;
    oncancel: () => void;
  }

  let { template, project, folder, oncancel }: Props = $props();
  let title = $state("");
  let within = $state("");
  let answers = $state<Record<string, string>>({});
  const task = new Task();

  commands.documentsFolder().then((documents) => (within ||= documents ?? ""));

  async function begin() {
    const given = Object.fromEntries(Object.entries(answers).filter(([, answer]) => answer));
    const start = { template: template.name, title, answers: given };
    if (project) {
      const [target, request] = [project, await commands.startTemplate(project.root, start)];
      router.replace({ page: "project", root: target.root, screen: "packets" });
      return follow(target, request);
    }
    const root = await commands.startProject(
      folder ?? within,
      folder ? null : title || template.title,
      start,
    );
    await workspace.reload();
    router.replace({ page: "project", root, screen: "now" });
  }
</script>

<Page>
  <div class="stack">
    <div>
      <h1 class="wrap">{template.title}</h1>
      <p class="soft wrap">{template.summary}</p>
    </div>
    {#if template.rule}
      <Notice tone="accent" icon={ShieldCheck} title="What Sprag holds the work to" text={template.rule} />
    {/if}
  </div>
  <div class="stack fields">
    <Field label="Name"><input bind:value={title} placeholder={template.title}></Field>
    {#if !project && !folder}
      <Field label="Where its folder goes">
        <span class="row">
          <input bind:value={within} spellcheck="false">
          <Button onclick={async () => (within = (await commands.pickFolder()) ?? within)}>Choose…</Button>
        </span>
      </Field>
    {/if}
    <Questions questions={template.questions} bind:answers />
  </div>
  {#snippet side()}
    {#each template.phases as phase, index (phase.title)}
      <Section title="{index + 1}. {phase.title}">
        <ol class="card list">
          {#each phase.packets as packet}
            <li class="item">
              <span class="grow wrap">{packet.title}</span>
              {#if packet.signed}
                <span class="row soft" role="img" aria-label="You sign it off" title="You sign it off"
                  ><Signature size={14} /></span
                >
              {/if}
            </li>
          {/each}
        </ol>
      </Section>
    {/each}
  {/snippet}
</Page>
<ActionBar text="Any question can be answered later. Your agent asks for what is missing.">
  {#snippet above()}
    <Problem failure={task.failure} />
  {/snippet}
  <Button large onclick={oncancel}>Cancel</Button>
  <Button large look="primary" busy={task.busy} onclick={() => task.run(begin)}
    >{project ? "Start the track" : "Create the project"}</Button
  >
</ActionBar>

<style>
  .fields {
    --gap: 14px;
  }
  ol {
    padding-left: 0;
  }
</style>
