<script lang="ts">
  import { Package } from "@lucide/svelte";
  import Criterion from "$components/packet/Criterion.svelte";
  import Ago from "$components/shared/Ago.svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Button from "$components/shared/Button.svelte";
  import Disclosure from "$components/shared/Disclosure.svelte";
  import Section from "$components/shared/Section.svelte";
  import { arrows } from "$lib/arrows";
  import { words } from "$lib/format";
  import type { ReviewProps } from "./sections";

  let { review }: ReviewProps = $props();
  let limit = $state(10);

  const tones = {
    done: "good",
    open: "accent",
    planned: "neutral",
    blocked: "bad",
    dropped: "warn",
  } as const;
  const { packets } = $derived(review);
</script>

{#if packets.length > 0}
  <Section title={packets.length === 1 ? "Packet" : "Packets"}>
    <div class="card" {@attach arrows}>
      {#each packets.slice(0, limit) as packet (packet.id)}
        <Disclosure open={review.request.kind === "sign-off"}>
          {#snippet summary()}
            <Package size={16} class="soft" />
            <span class="grow wrap">{packet.title}</span>
            <Ago time={packet.changed} />
            <Badge tone={tones[packet.state]}>{words(packet.state)}</Badge>
          {/snippet}
          {#if packet.reason}
            <p class="soft wrap">{packet.reason}</p>
          {/if}
          <div class="card">
            {#each packet.criteria as criterion}
              <Criterion {criterion} />
            {:else}
              <p class="item meta">It has no criterion of its own.</p>
            {/each}
          </div>
        </Disclosure>
      {/each}
    </div>
    {#if packets.length > limit}
      <div><Button onclick={() => (limit = packets.length)}>Show all {packets.length}</Button></div>
    {/if}
  </Section>
{/if}
