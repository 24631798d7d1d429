<!-- @component The person's signed word to whichever agent works here, and those that no agent has answered yet. -->
<script lang="ts">
  import { CornerDownLeft, MessageSquareText } from "@lucide/svelte";
  import { untrack } from "svelte";
  import Button from "$components/shared/Button.svelte";
  import { commands } from "$lib/backend";
  import { key } from "$lib/state/key.svelte";
  import type { Project } from "$lib/state/project.svelte";
  import { attempt } from "$lib/state/toasts.svelte";

  let { project }: { project: Project } = $props();

  const rulebook = untrack(() => project.live(() => commands.rulebook(project.root)));
  let text = $state("");
  let sending = $state(false);

  async function send(event: SubmitEvent) {
    event.preventDefault();
    sending = true;
    await attempt(async () => {
      if (!(await key.require())) return;
      await commands.sendDirective(project.root, text);
      text = "";
    });
    sending = false;
  }
</script>

{#each rulebook.value?.directives ?? [] as directive (directive.id)}
  <div class="item">
    <span class="icon"><MessageSquareText size={16} /></span>
    <span class="grow wrap">{directive.text}</span>
    <span class="meta fixed">Signed, not answered yet</span>
  </div>
{/each}
<form class="item" onsubmit={send}>
  <input aria-label="Directive" placeholder="Send the agent a directive" bind:value={text}>
  <Button type="submit" icon={CornerDownLeft} busy={sending} disabled={!text.trim()}>Sign and send</Button>
</form>

<style>
  .icon {
    display: flex;
    color: var(--accent);
  }
  input {
    text-overflow: ellipsis;
  }
</style>
