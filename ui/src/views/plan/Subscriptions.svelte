<!-- @component The other projects whose shared notes reach this one. -->
<script lang="ts">
  import { Plus, RefreshCw, X } from "@lucide/svelte";
  import { untrack } from "svelte";
  import Button from "$components/shared/Button.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Prompt, { type Asking } from "$components/shared/Prompt.svelte";
  import Section from "$components/shared/Section.svelte";
  import { commands, type Pulled } from "$lib/backend";
  import { plural } from "$lib/format";
  import { attempt, toasts } from "$lib/state/toasts.svelte";
  import type { ScreenProps } from "../screens";

  let { project }: ScreenProps = $props();
  let asking = $state.raw<Asking>();
  const subscriptions = untrack(() => project.live(() => commands.subscriptions(project.root)));

  function report({ added, problems }: Pulled) {
    project.changed();
    toasts.show({
      tone: problems.length ? "bad" : "good",
      title: `Received ${plural(added, "note")}`,
      text: problems.join(" "),
    });
  }

  async function subscribe() {
    const folder = await commands.pickFolder();
    if (!folder) return;
    const run = (topic: string) => commands.subscribe(project.root, folder, topic).then(report);
    asking = {
      title: "Subscribe",
      text: `To the notes that ${folder} tags share:TOPIC.`,
      label: "Only this topic",
      verb: "Subscribe",
      optional: true,
      run,
    };
  }
</script>

<Section title="Shared notes">
  {#snippet actions()}
    {#if subscriptions.value?.length}
      <Button
        look="quiet"
        icon={RefreshCw}
        aria-label="Fetch now"
        title="Fetch now"
        onclick={() => attempt(() => commands.pullShared(project.root).then(report))}
      />
    {/if}
    <Button look="quiet" icon={Plus} onclick={() => attempt(subscribe)}>Subscribe</Button>
  {/snippet}
  <Problem failure={subscriptions.failure} />
  <div class="card">
    {#each subscriptions.value ?? [] as { id, from, topic } (id)}
      <div class="item">
        <span class="grow clip" title={from}>{from}</span>
        <span class="meta clip">{topic ?? "Every topic"}</span>
        <Button
          look="quiet"
          icon={X}
          aria-label="Unsubscribe from {from}"
          onclick={() => attempt(() => commands.unsubscribe(project.root, id))}
        />
      </div>
    {:else}
      <p class="item soft">Lessons from other projects can reach this one's briefings.</p>
    {/each}
  </div>
</Section>

{#if asking}
  <Prompt {asking} onclose={() => (asking = undefined)} />
{/if}
