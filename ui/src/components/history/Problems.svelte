<script lang="ts">
  import Badge from "$components/shared/Badge.svelte";
  import Copy from "$components/shared/Copy.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import type { AuditProblem } from "$lib/backend";
  import { words } from "$lib/format";
  import { shorten } from "./shorten";

  const SHOWN = 100;

  let { problems }: { problems: AuditProblem[] } = $props();
</script>

<div class="card">
  {#each problems.slice(0, SHOWN) as { code, message, hint, hash, remedy }}
    <div class="item">
      <span class="kind"><Badge tone="bad">{words(code)}</Badge></span>
      <div class="grow wrap">
        <p>{shorten(message)}</p>
        {#if remedy !== "repair"}
          <p class="meta"><Inline text={hint} /></p>
        {/if}
      </div>
      {#if hash}
        <Copy text={hash} label="Copy the hash" />
      {/if}
    </div>
  {/each}
  {#if problems.length > SHOWN}
    <p class="item meta">And {(problems.length - SHOWN).toLocaleString()} more.</p>
  {/if}
</div>

<style>
  .card {
    flex: none;
  }
  .kind {
    display: flex;
    flex: none;
    width: 132px;
  }
</style>
