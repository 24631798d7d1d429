<!-- @component A row of a card: one thing that a packet must show, and whether it does. -->
<script lang="ts">
  import Evidence, { brief } from "$components/proof/Evidence.svelte";
  import Mark, { type MarkState } from "$components/proof/Mark.svelte";
  import Source from "$components/proof/Source.svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Disclosure from "$components/shared/Disclosure.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import type { CriterionState, CriterionView } from "$lib/backend";

  let { criterion }: { criterion: CriterionView } = $props();

  const marks: Record<CriterionState, MarkState> = {
    proven: "proven",
    failing: "failed",
    stale: "stale",
    claimed: "claimed",
    untried: "missing",
  };
</script>

{#snippet summary()}
  <Mark state={marks[criterion.state]} />
  {#if criterion.by === "command"}
    <code class="grow wrap">{criterion.text}</code>
  {:else}
    <span class="grow wrap"><Inline text={criterion.text} /></span>
  {/if}
  {#if criterion.alreadyPassed}
    <Badge tone="warn" title="It passed before the work began.">Proves nothing new</Badge>
  {/if}
  {#if criterion.state === "claimed"}
    <Source by="claim" />
  {:else if criterion.by === "person"}
    <Source by="signature" label={criterion.state === "proven" ? "Signed" : "Needs a signature"} />
  {:else if criterion.evidence}
    <span class="meta clip brief">{criterion.state === "stale" ? "Stale" : brief(criterion.evidence)}</span>
  {/if}
{/snippet}

{#if criterion.evidence}
  <Disclosure {summary}><Evidence evidence={criterion.evidence} /></Disclosure>
{:else}
  <div class="item">{@render summary()}</div>
{/if}

<style>
  .brief {
    max-width: 40%;
  }
</style>
