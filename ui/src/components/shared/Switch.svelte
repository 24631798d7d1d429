<script lang="ts">
  import { Switch } from "bits-ui";

  let { label, checked = $bindable() }: { label: string; checked: boolean } = $props();
</script>

<span class="switch">
  <Switch.Root aria-label={label} bind:checked><Switch.Thumb /></Switch.Root>
</span>

<style>
  .switch,
  .switch :global(button) {
    display: flex;
    flex: none;
  }
  .switch :global(button) {
    width: 32px;
    padding: 2px;
    border-radius: 10px;
    background: var(--line-strong);
  }
  .switch :global(button[data-state="checked"]) {
    justify-content: end;
    background: var(--accent-solid);
  }
  .switch :global([data-switch-thumb]) {
    width: 14px;
    height: 14px;
    border-radius: 50%;
    background: var(--on-accent);
    box-shadow: var(--shadow-sm);
  }
</style>
