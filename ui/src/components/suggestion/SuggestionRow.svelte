<!-- @component What Sprag would add or retire, and what it saw. -->
<script lang="ts">
  import Ago from "$components/shared/Ago.svelte";
  import Button from "$components/shared/Button.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import { commands, type Suggestion } from "$lib/backend";
  import type { Project } from "$lib/state/project.svelte";
  import { router } from "$lib/state/router.svelte";
  import { Task } from "$lib/state/task.svelte";
  import { toasts } from "$lib/state/toasts.svelte";

  let { project, suggestion }: { project: Project; suggestion: Suggestion } = $props();
  const task = new Task();

  async function accept() {
    const { wrote, request } = await commands.acceptSuggestion(project.root, suggestion.id);
    if (request) router.go({ page: "review", root: project.root, request: request.id });
    else
      toasts.show({
        tone: "good",
        title: suggestion.retires ? "Retired" : "Added",
        text: wrote ? `Wrote ${wrote}.` : undefined,
      });
  }

  const dismiss = () => commands.dismissSuggestion(project.root, suggestion.id);
</script>

<article class="card">
  <div class="item">
    <div class="grow wrap">
      <strong><Inline text={suggestion.title} /></strong>
      <p class="meta">{suggestion.why}</p>
    </div>
    <Button look="quiet" disabled={task.busy} onclick={() => task.run(dismiss)}
      >{suggestion.retires ? "Keep" : "Dismiss"}</Button
    >
    <Button look="primary" disabled={task.busy} onclick={() => task.run(accept)}
      >{suggestion.retires ? "Retire" : "Accept"}</Button
    >
  </div>
  {#if suggestion.evidence.length > 0}
    <div class="list">
      {#each suggestion.evidence as signal (signal.id)}
        <p class="item soft">
          <span class="grow clip"><Inline text={signal.text} /></span><Ago time={signal.time} />
        </p>
      {/each}
    </div>
  {/if}
</article>
<Problem failure={task.failure} />
