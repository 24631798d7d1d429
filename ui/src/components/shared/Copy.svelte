<script lang="ts">
  import { Check, Copy } from "@lucide/svelte";
  import { attempt } from "$lib/state/toasts.svelte";
  import Button from "./Button.svelte";

  let { text, label }: { text: string; label: string } = $props();
  let copied = $state(false);

  async function copy() {
    await navigator.clipboard.writeText(text);
    copied = true;
    setTimeout(() => (copied = false), 1500);
  }
</script>

<Button
  look="quiet"
  icon={copied ? Check : Copy}
  aria-label={label}
  title={label}
  onclick={() => attempt(copy)}
/>
