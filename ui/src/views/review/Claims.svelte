<script lang="ts">
  import Claim from "$components/proof/Claim.svelte";
  import Section from "$components/shared/Section.svelte";
  import { words } from "$lib/format";
  import type { ReviewProps } from "./sections";

  let { project, review }: ReviewProps = $props();

  const title = (topic: string) =>
    project.overview.value?.status?.readiness.find(({ axis }) => axis === topic)?.title ?? words(topic);
</script>

{#if review.reviews.length > 0}
  <Section title="Your judgement" note="No command proves this. Approving means that you agree.">
    {#each review.reviews as claim (claim.id)}
      <Claim review={claim} title={title(claim.topic)} />
    {/each}
  </Section>
{/if}
