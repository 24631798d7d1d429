<script lang="ts">
  import { Play } from "@lucide/svelte";
  import Findings from "$components/gate/Findings.svelte";
  import Plot from "$components/gate/Plot.svelte";
  import type { Standing } from "$components/gate/result";
  import Mark from "$components/proof/Mark.svelte";
  import Button from "$components/shared/Button.svelte";
  import Disclosure from "$components/shared/Disclosure.svelte";
  import Output from "$components/shared/Output.svelte";
  import type { PipelineGate } from "$lib/backend";

  interface Props {
    gate: PipelineGate;
    standing: Standing;
    /** Absent while a run is going on. */
    onrun?: () => void;
  }

  let { gate, standing, onrun }: Props = $props();
  let chosen = $state<boolean>();
  let wasOfInterest = $state(false);

  // A row opens by itself when it has something to show, and never closes under the reader.
  $effect(() => {
    if (standing.mark === "failed" || standing.mark === "broken") wasOfInterest = true;
    if (standing.mark === "running" && standing.output) wasOfInterest = true;
  });

  const { result } = $derived(standing);
  const findings = $derived(result?.findings.length ? result.findings : result?.cause ? [result.cause] : []);
  const points = $derived(
    gate.history.map((run) => ({
      time: run.at,
      milliseconds: run.durationMs,
      passed: run.status === "pass",
    })),
  );
</script>

<Disclosure bind:open={() => chosen ?? wasOfInterest, (open) => (chosen = open)}>
  {#snippet summary()}
    <Mark state={standing.mark} />
    <strong class="name clip">{gate.name}</strong>
    <code class="meta grow clip">{gate.command}</code>
    <span class="meta clip summary">{standing.summary}</span>
    <Plot {points} compact />
  {/snippet}
  {#if findings.length > 0}
    <Findings {findings} total={result?.findingsTotal ?? findings.length} />
  {/if}
  <Output command={gate.command} text={standing.output} follow />
  {#if points.length > 1}
    <Plot {points} />
  {/if}
  <div class="row">
    <span class="meta grow wrap">
      Cost {gate.cost} ·
      {gate.inputs.length
        ? `Cached until ${gate.inputs.join(", ")} change`
        : "Never cached: it names no inputs"}
    </span>
    <Button icon={Play} disabled={!onrun} onclick={onrun}>Run this gate</Button>
  </div>
</Disclosure>

<style>
  .name {
    min-width: 80px;
    max-width: 30%;
  }
  .summary {
    max-width: 40%;
  }
</style>
