<script lang="ts">
  import { CircleDot, CirclePause, Hourglass } from "@lucide/svelte";
  import Criterion from "$components/packet/Criterion.svelte";
  import Refusals from "$components/proof/Refusals.svelte";
  import Copy from "$components/shared/Copy.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Section from "$components/shared/Section.svelte";
  import { arrows } from "$lib/arrows";
  import { relative } from "$lib/format";
  import { clock } from "$lib/state/clock.svelte";
  import type { NowProps } from "./sections";

  let { status }: NowProps = $props();

  const PROMPT = "Run `sprag run` and follow its briefing.";
  const { packet, next } = $derived(status);
  // A failing criterion has its own row.
  const findings = $derived(packet?.findings.filter(({ code }) => code !== "criterion-failed") ?? []);
</script>

<Section title="Now">
  <div class="card" {@attach arrows}>
    {#if packet}
      <div class="item head">
        <span class="icon" data-tone="accent"><CircleDot size={16} /></span>
        <div class="grow">
          <h3 class="wrap">{packet.title}</h3>
          <p class="meta clip">
            Opened by {packet.actor} {relative(packet.opened ?? packet.planned, clock.now)} ·
            <code>{packet.id}</code>
          </p>
        </div>
      </div>
      {#each packet.criteria as criterion}
        <Criterion {criterion} />
      {/each}
      {#if findings.length > 0}
        <p class="why meta">Why its last try was refused</p>
        <Refusals {findings} />
      {/if}
      {#if next.action === "stop"}
        <p class="item soft">
          <CirclePause size={16} /><span class="grow wrap"><Inline text={next.text} /></span>
        </p>
      {/if}
    {:else}
      <div class="item head">
        <span class="icon" data-tone="neutral">
          {#if next.action === "wait"}
            <Hourglass size={16} />
          {:else}
            <CirclePause size={16} />
          {/if}
        </span>
        <div class="grow wrap">
          <h3>{next.action === "wait" ? "Waiting for your answer" : "No packet is open"}</h3>
          <p class="meta">
            <Inline text={next.action === "wait" ? "Work goes on once you have decided." : next.text} />
          </p>
        </div>
      </div>
      {#if next.action === "run" || next.action === "advance"}
        <div class="item prompt">
          <span class="grow soft"><Inline text="Tell your agent: {PROMPT}" /></span>
          <Copy text={PROMPT} label="Copy the prompt" />
        </div>
      {/if}
    {/if}
  </div>
</Section>

<style>
  .head {
    align-items: flex-start;
    padding-block: 12px;
  }
  .icon {
    display: flex;
    margin-top: 2px;
    color: var(--tone);
  }
  h3 {
    font-size: 14px;
  }
  .why {
    padding: 5px 14px;
    background: var(--sunken);
  }
  .prompt {
    padding: 6px 8px 6px 40px;
    background: var(--sunken);
  }
</style>
