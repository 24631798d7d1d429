<script lang="ts">
  import { gateMarks, summarise } from "$components/gate/result";
  import Evidence, { brief } from "$components/proof/Evidence.svelte";
  import Mark, { type MarkState } from "$components/proof/Mark.svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Disclosure from "$components/shared/Disclosure.svelte";
  import Output from "$components/shared/Output.svelte";
  import Section from "$components/shared/Section.svelte";
  import { arrows } from "$lib/arrows";
  import type { ProofView } from "$lib/backend";
  import type { ReviewProps } from "./sections";

  let { review, job }: ReviewProps = $props();

  const titles = $derived(new Map(review.packets.map(({ id, title }) => [id, title])));
  const name = ({ axes, packets }: ProofView) =>
    axes.join(", ") || titles.get(packets[0] ?? "") || "An earlier packet";
  const reruns = $derived(review.request.state === "waiting" && review.request.action.kind === "advance");

  function standing({ command, evidence, stale }: ProofView): [MarkState, string] {
    const step = job.commands.get(command);
    if (job.busy)
      return step ? [step.state, step.state === "running" ? "Running" : "Run again"] : ["missing", "Queued"];
    if (!evidence) return ["missing", "Not run yet"];
    if (evidence.outcome !== "passed") return ["failed", brief(evidence)];
    return stale ? ["stale", "Passed on earlier files"] : ["proven", brief(evidence)];
  }
</script>

{#if review.proofs.length + review.gates.length > 0}
  <Section
    title="Proof"
    note={reruns ? "Approving runs each of these commands on this computer, with no cache" : undefined}
  >
    <div class="card" {@attach arrows}>
      {#each review.proofs as proof (proof.command)}
        {const [mark, outcome] = $derived(standing(proof))}
        {const step = $derived(job.busy ? job.commands.get(proof.command) : undefined)}
        <Disclosure open={proof.axes.length > 0}>
          {#snippet summary()}
            <Mark state={mark} />
            <strong class="name clip">{name(proof)}</strong>
            <code class="soft grow wrap command">{proof.command}</code>
            {#if proof.axes.length > 1}
              <Badge tone="warn" title="One command stands for {proof.axes.length} axes.">Shared</Badge>
            {/if}
            <span class="meta clip outcome">{outcome}</span>
          {/snippet}
          {#if step}
            <Output text={step.output || "No output yet."} follow />
          {:else if proof.evidence}
            <Evidence evidence={proof.evidence} />
          {:else}
            <p class="meta">It has no recorded run.</p>
          {/if}
        </Disclosure>
      {/each}
      {#each review.gates as gate (gate.name)}
        {const step = $derived(job.gates.get(gate.name))}
        {const result = $derived(step?.result)}
        <Disclosure>
          {#snippet summary()}
            <Mark state={result ? gateMarks[result.status] : step && job.busy ? "running" : "missing"} />
            <strong class="name clip">Gate: {gate.name}</strong>
            <code class="soft grow wrap command">{gate.command}</code>
            <span class="meta clip outcome"
              >{result ? summarise(result) : step && job.busy ? "Running" : "Runs on approval"}</span
            >
          {/snippet}
          <Output text={step?.output || "No output yet."} follow />
        </Disclosure>
      {/each}
    </div>
  </Section>
{/if}

<style>
  .name {
    flex: 0 0 26%;
  }
  /* Never cut short: the person is about to run it. */
  .command {
    white-space: pre-wrap;
  }
  .outcome {
    max-width: 25%;
  }
</style>
