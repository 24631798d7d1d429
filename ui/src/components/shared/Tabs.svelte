<!-- @component A strip of tabs. The caller shows the chosen one. -->
<script lang="ts" generics="T extends string">
  import { Tabs } from "bits-ui";
  import Count from "./Count.svelte";
  import type { Icon } from "./types";

  interface Props {
    label: string;
    tabs: readonly { id: T; title: string; icon: Icon; count?: number }[];
    value: T;
  }

  let { label, tabs, value = $bindable() }: Props = $props();
</script>

<div class="tabs">
  <Tabs.Root bind:value={() => value, (chosen) => (value = chosen as T)}>
    <Tabs.List aria-label={label}>
      {#each tabs as tab (tab.id)}
        <Tabs.Trigger value={tab.id}>
          <tab.icon size={14} />
          {tab.title}
          <Count count={tab.count ?? 0} />
        </Tabs.Trigger>
      {/each}
    </Tabs.List>
  </Tabs.Root>
</div>

<style>
  .tabs {
    flex: none;
    padding: 0 calc(var(--gutter) - 8px);
    border-bottom: 1px solid var(--line);
  }
  .tabs :global([role="tablist"]) {
    display: flex;
    gap: 4px;
  }
  .tabs :global(button) {
    position: relative;
    display: flex;
    align-items: center;
    gap: 6px;
    height: 36px;
    padding: 0 8px;
    border-radius: var(--radius);
    outline-offset: -4px;
    color: var(--ink-faint);
    font-weight: 500;
  }
  .tabs :global(button:is(:hover, [data-state="active"])) {
    color: var(--ink);
  }
  .tabs :global([data-state="active"]::after) {
    position: absolute;
    inset: auto 8px -1px;
    height: 2px;
    border-radius: 1px;
    background: var(--accent);
    content: "";
  }
</style>
