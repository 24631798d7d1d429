<script lang="ts">
  import { Send } from "@lucide/svelte";
  import Source from "$components/proof/Source.svelte";
  import Ago from "$components/shared/Ago.svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import type { Capture } from "$lib/backend";
  import Preview from "./Preview.svelte";

  let { root, captures }: { root: string; captures: Capture[] } = $props();
  let opened = $state.raw<Capture>();
  const kept = $derived(captures.filter(({ sentTo }) => !sentTo));
  const sent = $derived(captures.filter(({ sentTo }) => sentTo));
</script>

{#if kept.length > 0}
  <div class="gallery">
    {#each kept as capture (capture.id)}
      <button type="button" class="card" onclick={() => (opened = capture)}>
        <Preview {root} {capture} />
        <span class="item"
          ><span class="grow clip">{capture.summary ?? capture.name}</span><Ago time={capture.time} /></span
        >
      </button>
    {/each}
  </div>
{/if}
{#if sent.length > 0}
  <div class="card list">
    {#each sent as { id, name, sentTo, time } (id)}
      <p class="item">
        <Send size={14} /><span class="grow clip"
          >Sent {name} to <code>{sentTo}</code>, and checked it there</span
        ><Ago {time} />
      </p>
    {/each}
  </div>
{/if}

{#if opened}
  <Modal
    title={opened.name}
    description={opened.summary ?? undefined}
    wide
    onclose={() => (opened = undefined)}
  >
    <Preview {root} capture={opened} full />
    <div class="row meta">
      <Source by="claim" label="Captured by {opened.actor}" />
      {#if opened.masked}
        <Badge tone="warn">Secrets masked</Badge>
      {/if}
      <span class="grow clip">SHA-256 <code>{opened.sha256.slice(0, 12)}</code></span>
      <Ago time={opened.time} />
    </div>
  </Modal>
{/if}

<style>
  .gallery {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(220px, 1fr));
    gap: 12px;
  }
  button:hover {
    border-color: var(--line-strong);
  }
</style>
