<!-- @component The rules or the policy, as they are and as approving would make them. -->
<script lang="ts">
  import { Minus, Plus } from "@lucide/svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Section from "$components/shared/Section.svelte";
  import type { ReviewProps } from "./sections";

  let { review }: ReviewProps = $props();

  const sides = $derived([
    { lines: review.terms.ended, icon: Minus, label: "Ends", look: "ended" },
    { lines: review.terms.begun, icon: Plus, label: "Begins", look: "begun" },
  ]);
</script>

{#if sides.some(({ lines }) => lines.length > 0)}
  <Section title="What changes">
    <div class="card">
      {#each sides as side (side.look)}
        {#each side.lines as line}
          <div class={["item", side.look]}>
            <side.icon size={14} />
            <p class="grow wrap"><Inline text={line} /></p>
            <span class="meta fixed">{side.label}</span>
          </div>
        {/each}
      {/each}
    </div>
  </Section>
{/if}

<style>
  .ended {
    background: var(--removed);
  }
  .begun {
    background: var(--added);
  }
</style>
