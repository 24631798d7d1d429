<!-- @component An agent's review: its own words, which prove nothing. -->
<script lang="ts">
  import Ago from "$components/shared/Ago.svelte";
  import type { Review } from "$lib/backend";
  import { words } from "$lib/format";
  import Source from "./Source.svelte";

  let { review, title }: { review: Review; title?: string } = $props();
</script>

<div class="claim stack wrap">
  <div class="row">
    <strong class="grow clip">{title ?? review.actor}</strong>
    <Source by="claim" />
    <Ago time={review.time} />
  </div>
  <p class="soft">{review.text}</p>
  {#each Object.entries(review.answers) as [question, answer] (question)}
    <p class="soft"><strong>{words(question)}:</strong> {answer}</p>
  {/each}
</div>

<style>
  .claim {
    --gap: 4px;
    padding: 10px 14px 12px;
    border: 1px dashed var(--line-strong);
    border-radius: var(--radius-lg);
  }
  p {
    white-space: pre-line;
    cursor: text;
  }
</style>
