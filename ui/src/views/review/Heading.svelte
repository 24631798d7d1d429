<!-- @component What is asked, by whom, and what has become of it. -->
<script lang="ts">
  import { CircleCheck, CircleDot, CircleMinus, CircleX } from "@lucide/svelte";
  import Signatory from "$components/approval/Signatory.svelte";
  import Source from "$components/proof/Source.svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Notice from "$components/shared/Notice.svelte";
  import type { RequestReview } from "$lib/backend";
  import { dateAndTime, plural, relative } from "$lib/format";
  import { clock } from "$lib/state/clock.svelte";

  let { review }: { review: RequestReview } = $props();

  const states = {
    waiting: { icon: CircleDot, tone: "accent", label: "Waiting for you" },
    approved: { icon: CircleCheck, tone: "good", label: "Approved" },
    rejected: { icon: CircleX, tone: "bad", label: "Rejected" },
    withdrawn: { icon: CircleMinus, tone: "neutral", label: "Withdrawn" },
  } as const;
  const { request } = $derived(review);
  const look = $derived(states[request.state]);
  const moved = $derived(
    review.moved ? [...review.moved.added, ...review.moved.modified, ...review.moved.removed] : [],
  );
</script>

<div class="stack">
  <div class="stack lines">
    <h1 class="wrap">{request.title}</h1>
    <div class="row">
      <Badge tone={look.tone} icon={look.icon}>{look.label}</Badge>
      <span class="meta clip">
        Asked by {request.actor} {relative(request.filed, clock.now)}
        {#if request.digest}
          · content <code>{request.digest.slice(0, 10)}</code>
        {/if}
      </span>
    </div>
    {#if request.state === "waiting"}
      <p class="soft wrap"><Inline text={request.summary} /></p>
    {/if}
  </div>
  {#if request.decision}
    {const { why, by, time } = $derived(request.decision)}
    <Notice
      tone={look.tone}
      icon={look.icon}
      title="{look.label} on {dateAndTime(time)}"
      text={why ?? by.fingerprint}
    >
      <Signatory signatory={by} />
      <Source by="signature" />
    </Notice>
  {:else if review.moot}
    <Notice title="There is nothing left to decide" text="What this request was about has been undone." />
  {:else if moved.length > 0}
    <Notice
      tone="warn"
      title="{plural(moved.length, "file")} changed after this was asked, and you see them as they are now"
      text={moved.slice(0, 12).join(", ") + (moved.length > 12 ? ", …" : "")}
    />
  {/if}
</div>

<style>
  .lines {
    gap: 8px;
  }
</style>
