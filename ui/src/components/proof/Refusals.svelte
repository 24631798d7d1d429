<!-- @component Rows of a card: why a packet is not done, or a request cannot be approved. -->
<script lang="ts">
  import Disclosure from "$components/shared/Disclosure.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Output from "$components/shared/Output.svelte";
  import type { ProofFinding } from "$lib/backend";
  import { place } from "$lib/format";
  import Mark from "./Mark.svelte";

  let { findings }: { findings: ProofFinding[] } = $props();
</script>

{#each findings as finding}
  {#snippet summary()}
    <Mark state={finding.code === "tool-error" ? "broken" : "failed"} />
    <span class="grow wrap"><Inline text={finding.message} /></span>
    {#if finding.file && !finding.message.includes(finding.file)}
      <code class="meta clip place">{place(finding.file, finding.line)}</code>
    {/if}
  {/snippet}
  {#if finding.output || finding.hint}
    <Disclosure {summary}>
      {#if finding.output}
        <Output text={finding.output} follow />
      {/if}
      {#if finding.hint}
        <p class="soft wrap"><Inline text={finding.hint} /></p>
      {/if}
    </Disclosure>
  {:else}
    <div class="item">{@render summary()}</div>
  {/if}
{/each}

<style>
  .place {
    max-width: 35%;
  }
</style>
