<script lang="ts">
  import { Pencil, ShieldCheck } from "@lucide/svelte";
  import { untrack } from "svelte";
  import PolicyForm from "$components/rule/PolicyForm.svelte";
  import { modes } from "$components/rule/words";
  import Button from "$components/shared/Button.svelte";
  import Disclosure from "$components/shared/Disclosure.svelte";
  import Section from "$components/shared/Section.svelte";
  import Setting from "$components/shared/Setting.svelte";
  import { commands } from "$lib/backend";
  import type { ScreenProps } from "../screens";

  let { project }: ScreenProps = $props();
  const book = untrack(() => project.live(() => commands.rulebook(project.root)));
  let editing = $state(false);
</script>

{#if book.value}
  {const { policy, answered, sentences, floors } = $derived(book.value.policy)}
  <Section title="Delegation">
    {#snippet actions()}
      <Button look="quiet" icon={Pencil} onclick={() => (editing = true)}>
        {answered ? "Change policy" : "Choose a policy"}
      </Button>
    {/snippet}
    <div class="card">
      <Setting title={modes[policy.mode]} text={sentences.join(" ")} />
      <Disclosure>
        {#snippet summary()}
          <ShieldCheck size={15} />
          <span class="grow">Five floors always hold</span>
        {/snippet}
        {#each floors as floor (floor)}
          <p class="meta">{floor}</p>
        {/each}
      </Disclosure>
    </div>
  </Section>
  {#if editing}
    <PolicyForm root={project.root} {policy} onclose={() => (editing = false)} />
  {/if}
{/if}
