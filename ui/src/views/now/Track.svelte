<!-- @component The active track's progress, and what its template still wants to know. -->
<script lang="ts">
  import { MessageCircleQuestionMark } from "@lucide/svelte";
  import { untrack } from "svelte";
  import { progress, total } from "$components/packet/standing";
  import Meter from "$components/shared/Meter.svelte";
  import Section from "$components/shared/Section.svelte";
  import AnswersDialog from "$components/track/AnswersDialog.svelte";
  import { commands } from "$lib/backend";
  import { plural } from "$lib/format";
  import { router } from "$lib/state/router.svelte";
  import type { NowProps } from "./sections";

  let { project, status }: NowProps = $props();
  let answering = $state(false);

  const { track } = $derived(status);
  const questions = untrack(() =>
    project.live(async () => (track.template ? commands.trackQuestions(project.root, track.id) : [])),
  );
  const open = $derived(
    questions.value?.filter((it) => !(it.answer || it.default || it.optional || it.later)).length ?? 0,
  );
</script>

{#if track.id !== "main" || track.packets.planned > 0}
  <Section title={track.id === "main" ? "Planned packets" : track.title}>
    <div class="card">
      <button type="button" class="item" onclick={() => router.open(project.root, "packets")}>
        <Meter done={track.packets.done} total={total(track.packets)} />
        <span class="meta fixed">{progress(track.packets)}</span>
      </button>
      {#if track.goal}
        <p class="item soft wrap">{track.goal}</p>
      {/if}
      {#if questions.value?.length}
        <button type="button" class="item" onclick={() => (answering = true)}>
          <MessageCircleQuestionMark size={16} class="soft" />
          {open ? `Answer ${plural(open, "question")}` : "See the answers"}
        </button>
      {/if}
    </div>
  </Section>
{/if}

{#if answering && questions.value}
  <AnswersDialog {project} track={track.id} questions={questions.value} onclose={() => (answering = false)} />
{/if}
