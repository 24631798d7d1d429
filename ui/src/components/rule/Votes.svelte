<!-- @component What each reviewer said at one sitting of the council. -->
<script lang="ts">
  import Mark from "$components/proof/Mark.svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Disclosure from "$components/shared/Disclosure.svelte";
  import Output from "$components/shared/Output.svelte";
  import type { Opinion, Sitting } from "$lib/backend";

  let { sitting }: { sitting: Sitting } = $props();

  const opinions: Record<Opinion, string> = {
    pass: "Passes it",
    fail: "Refuses it",
    simulated: "Simulated work",
    breach: "Breach of standards",
  };
</script>

<div class="card">
  {#each sitting.votes as vote}
    <Disclosure open={vote.opinion !== "pass"}>
      {#snippet summary()}
        <Mark state={vote.opinion === "pass" ? "claimed" : "failed"} />
        <strong class="grow clip">{vote.role}</strong>
        <Badge tone={vote.opinion === "pass" ? "neutral" : "bad"}>{opinions[vote.opinion]}</Badge>
      {/snippet}
      <Output command={vote.command} text={vote.reasons} />
    </Disclosure>
  {/each}
</div>
