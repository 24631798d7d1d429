<script lang="ts">
  import Claim from "$components/proof/Claim.svelte";
  import Evidence from "$components/proof/Evidence.svelte";
  import Mark, { type MarkState } from "$components/proof/Mark.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Section from "$components/shared/Section.svelte";
  import { arrows } from "$lib/arrows";
  import type { Readiness } from "$lib/backend";
  import type { NowProps } from "./sections";

  let { status }: NowProps = $props();
  let opened = $state.raw<Readiness>();

  const next = $derived(status.ladder[status.ladder.findIndex(({ id }) => id === status.stage) + 1]);
  const proven = $derived(status.readiness.filter((row) => row.state === "proven").length);

  function standing(row: Readiness): [MarkState, string] {
    if (row.state === "proven") return ["proven", "Proven"];
    if (row.state === "stale") return ["stale", "Stale"];
    if (row.review) return ["claimed", "Claimed"];
    return row.evidence ? ["failed", "Failing"] : ["missing", "Missing"];
  }
</script>

{#if status.readiness.length > 0}
  <Section title={next ? `Readiness for ${next.title}` : "Readiness"}>
    {#snippet actions()}
      <span class="meta fixed">{proven} / {status.readiness.length}</span>
    {/snippet}
    <div class="card list" {@attach arrows}>
      <div class="meter row" aria-hidden="true">
        {#each status.readiness as row, index (row.axis)}
          <span class={{ filled: index < proven }}></span>
        {/each}
      </div>
      {#each status.readiness as row (row.axis)}
        {const [mark, word] = $derived(standing(row))}
        <button type="button" class="item" onclick={() => (opened = row)}>
          <Mark state={mark} />
          <span class="grow clip">{row.title}</span>
          <span class="meta">{word}</span>
        </button>
      {/each}
    </div>
  </Section>
{/if}

{#if opened}
  <Modal
    wide
    title={opened.title}
    description={opened.note ?? undefined}
    onclose={() => (opened = undefined)}
  >
    {#if opened.evidence}
      {#if opened.state === "stale"}
        <p class="soft">
          This passed, but files have changed since. It runs again before the stage can move.
        </p>
      {/if}
      <Evidence evidence={opened.evidence} command={opened.command} />
    {:else if opened.review}
      <Claim review={opened.review} />
    {:else}
      <p class="soft">
        Nothing proves it yet. An agent does that with
        <code>sprag verify --axis {opened.axis} -- COMMAND</code>.
      </p>
    {/if}
  </Modal>
{/if}

<style>
  .meter {
    gap: 3px;
    padding: 9px 14px 8px;
  }
  .meter span {
    flex: 1;
    height: 4px;
    border-radius: 2px;
    background: var(--selected);
  }
  .meter .filled {
    background: var(--good);
  }
</style>
