<script lang="ts">
  import { untrack } from "svelte";
  import Button from "$components/shared/Button.svelte";
  import Notice from "$components/shared/Notice.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Section from "$components/shared/Section.svelte";
  import { commands, type HeldLetter } from "$lib/backend";
  import { attempt } from "$lib/state/toasts.svelte";
  import type { NowProps } from "./sections";

  let { project }: NowProps = $props();
  const letters = untrack(() => project.live(() => commands.heldLetters(project.root)));
  const job = $derived(project.job("mailbox"));
  const allow = (letter: HeldLetter) =>
    job.start((reporter) => commands.allowLetter(project.root, letter, reporter));
</script>

{#if letters.value?.length || job.busy || job.failure}
  <Section title="An agent asks to run commands" note="It left this in the mailbox.">
    {#each letters.value ?? [] as letter (letter.name)}
      <div class="card">
        <div class="item">
          <pre class="grow wrap">{letter.text.trim()}</pre>
          <Button look="quiet" onclick={() => attempt(() => commands.refuseLetter(project.root, letter.name))}
            >Refuse</Button
          >
          <Button look="primary" disabled={job.busy} onclick={() => allow(letter)}>Allow</Button>
        </div>
      </div>
    {/each}
    {#if job.busy}
      <Notice title="Running"><Button onclick={() => job.cancel()}>Cancel</Button></Notice>
    {/if}
    <Problem failure={job.failure} />
  </Section>
{/if}

<style>
  pre {
    white-space: pre-wrap;
  }
</style>
