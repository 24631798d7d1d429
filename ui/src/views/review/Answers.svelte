<!-- @component The template's answers, which a signature on one of its packets rests on too. -->
<script lang="ts">
  import { untrack } from "svelte";
  import Section from "$components/shared/Section.svelte";
  import { commands } from "$lib/backend";
  import type { ReviewProps } from "./sections";

  let { project, review }: ReviewProps = $props();

  const { action } = $derived(review.request);
  const packet = $derived(action.kind === "sign-off" ? review.packets[0] : undefined);
  const track = $derived(
    action.kind === "answer" ? action.track : packet?.step === "checkpoint" && packet.track,
  );
  const questions = untrack(() =>
    project.live(() => (track ? commands.trackQuestions(project.root, track) : undefined)),
  );
</script>

{#if questions.value?.length}
  <Section title="The answers as they stand">
    <dl class="card list">
      {#each questions.value.filter((it) => it.answer ?? it.default) as question (question.name)}
        <div class="item">
          <dt class="soft">{question.ask}</dt>
          <dd class="wrap">{(question.answer ?? question.default)?.trim().replaceAll("\n", "; ")}</dd>
        </div>
      {/each}
    </dl>
  </Section>
{/if}

<style>
  .item {
    display: grid;
    grid-template-columns: 1fr 1fr;
    align-items: baseline;
  }
</style>
