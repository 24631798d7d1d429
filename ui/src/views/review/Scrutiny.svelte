<!-- @component Why a packet is before the person, and what reviewers and the agent said of it. -->
<script lang="ts">
  import Claim from "$components/proof/Claim.svelte";
  import Votes from "$components/rule/Votes.svelte";
  import Notice from "$components/shared/Notice.svelte";
  import Section from "$components/shared/Section.svelte";
  import { dateAndTime, words } from "$lib/format";
  import type { ReviewProps } from "./sections";

  let { review }: ReviewProps = $props();
  const { scrutiny, request } = $derived(review);
</script>

{#if scrutiny}
  {#if request.kind === "sign-off" && scrutiny.escalations.length > 0}
    <Notice tone="warn" title="Why this comes to you" text={scrutiny.escalations.join(" ")} />
  {/if}
  {#each scrutiny.sittings as sitting (sitting.id)}
    <Section
      title={sitting.digest === request.digest ? "The council" : "The council, on earlier files"}
      note={dateAndTime(sitting.time)}
    >
      <Votes {sitting} />
    </Section>
  {/each}
  {#if scrutiny.reviews.length > 0}
    <Section title="The agent's own review">
      {#each scrutiny.reviews as claim (claim.id)}
        <Claim review={claim} title={claim.topic === "self" ? undefined : words(claim.topic)} />
      {/each}
    </Section>
  {/if}
{/if}
