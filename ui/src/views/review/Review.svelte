<script lang="ts">
  import { ArrowLeft, ChevronRight, FileDiff } from "@lucide/svelte";
  import { untrack } from "svelte";
  import Diff from "$components/diff/Diff.svelte";
  import Size from "$components/diff/Size.svelte";
  import Refusals from "$components/proof/Refusals.svelte";
  import Button from "$components/shared/Button.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import Notice from "$components/shared/Notice.svelte";
  import Section from "$components/shared/Section.svelte";
  import { commands, type ProofFinding, type RequestReview } from "$lib/backend";
  import { plural } from "$lib/format";
  import type { Project } from "$lib/state/project.svelte";
  import { router } from "$lib/state/router.svelte";
  import Decide from "./Decide.svelte";
  import Heading from "./Heading.svelte";
  import { sections } from "./sections";

  let { project, id }: { project: Project; id: string } = $props();

  const latest = untrack(() => project.live(() => commands.review(project.root, id)));
  const job = $derived(project.job(`approve:${id}`));
  let review = $state.raw<RequestReview>();
  /** Why the last try at approving signed nothing. */
  let refusals = $state.raw<ProofFinding[]>([]);
  let scroller = $state<HTMLElement>();
  let diff = $state<Diff>();

  // The person signs what they have read, so other content waits until they ask for it.
  $effect(() => {
    const [fresh, read] = [latest.value, untrack(() => review)];
    if (!read || fresh?.revision === read.revision || fresh?.request.state !== "waiting") review = fresh;
  });
  const outdated = $derived(review !== undefined && latest.value?.revision !== review.revision);
  const obstacles = $derived(refusals.length ? refusals : (review?.blockers ?? []));

  function showLatest() {
    review = latest.value;
    job.reset();
    conclude([]);
  }

  function conclude(findings: ProofFinding[]) {
    refusals = findings;
    scroller?.scrollTo({ top: 0 });
  }
</script>

<header class="row">
  <Button look="quiet" icon={ArrowLeft} aria-label="Back" title="Back" onclick={() => router.back()} />
  <button type="button" class="soft clip" onclick={() => router.open(project.root)}>{project.name}</button>
  <ChevronRight size={13} class="meta" />
  <strong class="grow clip">{review?.request.title ?? "Review"}</strong>
  {#if review?.diff?.files[0]}
    {const { files } = $derived(review.diff)}
    <Button
      look="quiet"
      icon={FileDiff}
      title="Go to the changes"
      onclick={() => diff?.show(files[0]?.path ?? "")}
    >
      {plural(files.length, "file")}
      <Size {files} />
    </Button>
  {/if}
  <code class="meta">{id}</code>
</header>

<Loaded source={latest}>
  {#snippet children()}
    {#if review}
      <div class="scroller" bind:this={scroller}>
        <div class="page stack">
          <Heading {review} />
          {#if obstacles.length > 0 && review.request.state === "waiting"}
            <Section
              title={refusals.length
                ? "The rerun failed, so nothing was signed"
                : "It cannot be approved yet"}
            >
              <div class="card"><Refusals findings={obstacles} /></div>
            </Section>
          {/if}
          {#each sections as Part (Part)}
            <Part {project} {review} {job} show={(path, line) => diff?.show(path, line)} />
          {/each}
          {#if review.diff && scroller}
            <Section title="Changes">
              {#if review.diff.accuracy !== "exact"}
                <Notice
                  tone="warn"
                  title="This diff may be incomplete"
                  text={review.diff.accuracy === "since-commit"
                    ? "This checkout lacks the files that were uncommitted at the start, so it compares with the commit."
                    : "This checkout has neither the earlier files nor their commit."}
                />
              {/if}
              {#if review.diff.files.length > 0}
                <Diff bind:this={diff} diff={review.diff} {scroller} />
              {:else if review.diff.accuracy === "exact"}
                <p class="card item soft">No file has changed.</p>
              {/if}
            </Section>
          {/if}
        </div>
      </div>
      <Decide {project} {review} {job} {outdated} onrefresh={showLatest} ondecided={conclude} />
    {/if}
  {/snippet}
</Loaded>

<style>
  header {
    flex: none;
    height: 46px;
    padding: 0 var(--gutter) 0 calc(var(--gutter) - 8px);
    border-bottom: 1px solid var(--line);
  }
  header > button:hover {
    color: var(--ink);
  }
  /* Contained and opaque, so that scrolling moves what is painted and does not paint it again. */
  .scroller {
    contain: strict;
    background: var(--page);
    position: relative;
    flex: 1;
    min-height: 0;
    overflow-y: auto;
    overflow-anchor: none;
  }
  .page {
    --gap: 22px;
    max-width: 1020px;
    margin: 0 auto;
    padding: 24px var(--gutter);
  }
  .page > :global(*) {
    --gap: 12px;
  }
</style>
