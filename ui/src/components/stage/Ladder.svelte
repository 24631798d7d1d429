<!-- @component The stages, with the present one and the target. Where room is short, only those two are named. -->
<script lang="ts">
  import { Check, Flag } from "@lucide/svelte";
  import type { Status } from "$lib/backend";

  let { status }: { status: Status } = $props();

  const at = $derived(status.ladder.findIndex(({ id }) => id === status.stage));
</script>

<ol aria-label="Stages">
  {#each status.ladder as { id, title }, index (id)}
    {const target = $derived(id === status.target)}
    <li
      class={{ reached: index <= at, near: target || index === at + 1 }}
      aria-current={index === at ? "step" : undefined}
      title={target ? `${title} (the target)` : title}
    >
      {#if target && index > at}
        <Flag size={13} />
      {:else}
        <span class="pip">
          {#if index < at}
            <Check size={9} strokeWidth={4} />
          {/if}
        </span>
      {/if}
      <span class="name">{title}</span>
    </li>
  {/each}
</ol>

<style>
  ol {
    container-type: inline-size;
    display: flex;
    flex: 1;
    justify-content: flex-end;
    padding: 0;
    color: var(--ink-faint);
    font-size: var(--text-sm);
    white-space: nowrap;
  }
  li {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  li + li::before {
    width: 16px;
    height: 1.5px;
    margin-left: 6px;
    background: var(--line-strong);
    content: "";
  }
  li.reached::before {
    background: var(--accent);
  }
  .pip {
    display: grid;
    place-items: center;
    width: 13px;
    height: 13px;
    border: 1.5px solid var(--line-strong);
    border-radius: 50%;
  }
  .reached .pip {
    border: 0;
    background: var(--accent-solid);
    color: var(--on-accent);
  }
  [aria-current] {
    color: var(--ink);
    font-weight: 600;
  }
  li[aria-current] .pip {
    border: 1.5px solid var(--accent);
    background: radial-gradient(var(--accent) 3px, transparent 3.5px);
  }
  @container (max-width: 660px) {
    li:not([aria-current], .near) .name {
      display: none;
    }
  }
  @container (max-width: 440px) {
    li:not([aria-current]) .name {
      display: none;
    }
  }
</style>
