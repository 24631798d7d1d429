<!-- @component The system's own list, in the clothes of the app's other fields. -->
<script lang="ts" generics="T extends string">
  import { ChevronsUpDown } from "@lucide/svelte";

  interface Props {
    /** Needed unless it is inside a `Field`. */
    label?: string;
    options: readonly { value: T; label: string }[];
    value: T;
  }

  let { label, options, value = $bindable() }: Props = $props();
</script>

<div class="select">
  <select aria-label={label} bind:value>
    {#each options as option (option.value)}
      <option value={option.value}>{option.label}</option>
    {/each}
  </select>
  <ChevronsUpDown size={14} />
</div>

<style>
  .select {
    position: relative;
  }
  select {
    padding-right: 30px;
    appearance: none;
  }
  .select :global(svg) {
    position: absolute;
    top: 8px;
    right: 9px;
    color: var(--ink-faint);
    pointer-events: none;
  }
</style>
