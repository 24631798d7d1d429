<script lang="ts">
  import { Check, X } from "@lucide/svelte";
  import type { Snippet } from "svelte";
  import Source from "$components/proof/Source.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import type { TimelineEvent } from "$lib/backend";

  let { event, onclick, children }: { event: TimelineEvent; onclick: () => void; children: Snippet } =
    $props();
</script>

<button type="button" class="item" {onclick}>
  <Source by={event.voice} bare />
  <span class={["clip", { soft: event.tone === "plain" }]}><Inline text={event.text} /></span>
  <span class="grow tone" data-tone={event.tone === "bad" ? "bad" : "good"}>
    {#if event.tone === "good"}
      <Check size={13} strokeWidth={2.5} />
    {:else if event.tone === "bad"}
      <X size={13} strokeWidth={2.5} />
    {/if}
  </span>
  {@render children()}
</button>

<style>
  .item {
    min-height: 32px;
    padding-block: 4px;
  }
  .tone {
    display: flex;
    min-width: 13px;
    margin-left: -4px;
    color: var(--tone);
  }
</style>
