<script lang="ts">
  import { CircleHelp, ShieldAlert, ShieldCheck } from "@lucide/svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Button from "$components/shared/Button.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Section from "$components/shared/Section.svelte";
  import { arrows } from "$lib/arrows";
  import { place, plural, words } from "$lib/format";
  import type { ReviewProps } from "./sections";

  let { review, show }: ReviewProps = $props();
  let limit = $state(12);

  const { action } = $derived(review.request);
  const items = $derived([...review.weakened].sort((a, b) => Number(b.clear) - Number(a.clear)));
  const retired = $derived(action.kind === "advance" ? action.retire : []);
  const count = $derived(items.length + retired.length);
  const inDiff = $derived(new Set(review.diff?.files.map(({ path }) => path)));
</script>

{#if count > 0}
  <Section title="What got weaker" note={plural(count, "change")}>
    <div class="card weaker" data-tone="warn" {@attach arrows}>
      {#each retired as { command }}
        <div class="item">
          <ShieldAlert size={16} />
          <span class="grow wrap"
            ><code>{command}</code> once passed, fails now, and would no longer be checked</span
          >
          <Badge tone="warn">Criterion retired</Badge>
        </div>
      {/each}
      {#each items.slice(0, limit) as { clear, code, file, line, message }}
        {const Glyph = $derived(clear ? ShieldAlert : CircleHelp)}
        <button
          type="button"
          class="item"
          disabled={!file || !inDiff.has(file)}
          onclick={() => file && show(file, line)}
        >
          <Glyph size={16} />
          <span class="grow wrap">
            <Inline text={message} />
            {#if file}
              <code class="meta">{place(file, line)}</code>
            {/if}
          </span>
          <Badge tone={clear ? "warn" : "neutral"}>{clear ? words(code) : "Worth a look"}</Badge>
        </button>
      {/each}
    </div>
    {#if items.length > limit}
      <div><Button onclick={() => (limit = items.length)}>Show all {items.length}</Button></div>
    {/if}
  </Section>
{:else if review.diff && review.request.holdsWork && review.request.state === "waiting"}
  <p class="card item none" data-tone="good">
    <ShieldCheck size={16} />
    <strong class="fixed">No weakening found</strong>
    <span class="meta clip"
      >Sprag looked for removed or skipped tests, lost assertions and loosened checks.</span
    >
  </p>
{/if}

<style>
  .weaker {
    border-color: var(--tone-line);
  }
  :is(.weaker .item, .none) > :global(svg) {
    color: var(--tone);
  }
  button code {
    display: block;
  }
  button.item:disabled {
    background: none;
  }
</style>
