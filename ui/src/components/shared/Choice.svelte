<!-- @component One of a few values, side by side. -->
<script lang="ts" generics="T extends string">
  import { RadioGroup } from "bits-ui";
  import type { Icon } from "./types";

  interface Props {
    label: string;
    options: readonly { value: T; label: string; icon?: Icon }[];
    value: T;
  }

  let { label, options, value = $bindable() }: Props = $props();
</script>

<div class="choice">
  <RadioGroup.Root
    aria-label={label}
    orientation="horizontal"
    bind:value={() => value, (chosen) => (value = chosen as T)}
  >
    {#each options as option (option.value)}
      <RadioGroup.Item value={option.value}>
        {#if option.icon}
          <option.icon size={13} />
        {/if}
        {option.label}
      </RadioGroup.Item>
    {/each}
  </RadioGroup.Root>
</div>

<style>
  .choice {
    display: flex;
    flex: none;
  }
  .choice :global([role="radiogroup"]) {
    display: flex;
    padding: 2px;
    border-radius: 8px;
    background: var(--selected);
  }
  .choice :global(button) {
    display: flex;
    align-items: center;
    gap: 5px;
    height: 24px;
    padding: 0 10px;
    border-radius: 6px;
    color: var(--ink-soft);
    font-size: var(--text-sm);
    font-weight: 500;
    white-space: nowrap;
  }
  .choice :global([data-state="checked"]) {
    background: var(--card);
    box-shadow: var(--shadow-sm);
    color: var(--ink);
  }
</style>
