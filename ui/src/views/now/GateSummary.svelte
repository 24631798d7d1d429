<script lang="ts">
  import RunGates from "$components/gate/RunGates.svelte";
  import { gist, standing } from "$components/gate/result";
  import Mark from "$components/proof/Mark.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Section from "$components/shared/Section.svelte";
  import { arrows } from "$lib/arrows";
  import { router } from "$lib/state/router.svelte";
  import type { NowProps } from "./sections";

  let { project, status }: NowProps = $props();

  const { value: pipeline, failure } = $derived(project.pipeline);
  const job = $derived(project.job("gates"));
  const open = () => router.open(project.root, "gates");
</script>

{#if !status.track.prose || pipeline?.gates.length}
  <Section title="Gates">
    {#snippet actions()}
      {#if pipeline?.gates.length && !failure}
        <RunGates {project} look="quiet" />
      {/if}
    {/snippet}
    <Problem failure={failure ?? (job.cancelled ? undefined : job.failure)} />
    {#if pipeline && !failure}
      <div class="card list" {@attach arrows}>
        {#each pipeline.gates as gate (gate.name)}
          {const { mark, summary, result } = $derived(standing(gate, pipeline, job))}
          <button type="button" class="item" onclick={open}>
            <Mark state={mark} />
            <span class="grow clip">{gate.name}</span>
            <span class="meta clip">{mark === "stale" ? "Stale" : result ? gist(result) : summary}</span>
          </button>
        {:else}
          <button type="button" class="item soft" onclick={open}>None yet. See how to add one.</button>
        {/each}
      </div>
    {/if}
  </Section>
{/if}

<style>
  .meta {
    max-width: 60%;
  }
</style>
