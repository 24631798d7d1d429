<!-- @component Asks for the delegation policy until someone has answered. -->
<script lang="ts">
  import { untrack } from "svelte";
  import PolicyForm from "$components/rule/PolicyForm.svelte";
  import Button from "$components/shared/Button.svelte";
  import Section from "$components/shared/Section.svelte";
  import Setting from "$components/shared/Setting.svelte";
  import { commands } from "$lib/backend";
  import type { NowProps } from "./sections";

  let { project }: NowProps = $props();
  const book = untrack(() => project.live(() => commands.rulebook(project.root)));
  let answering = $state(false);
</script>

{#if book.value && !book.value.policy.answered}
  <Section title="Delegation">
    <div class="card">
      <Setting title="How far may agents go?" text="Until you say, they run to completion.">
        <Button onclick={() => (answering = true)}>Choose</Button>
      </Setting>
    </div>
  </Section>
  {#if answering}
    <PolicyForm root={project.root} policy={book.value.policy.policy} onclose={() => (answering = false)} />
  {/if}
{/if}
