<!-- @component Whose key this is, as far as the person has said. -->
<script lang="ts">
  import { BadgeCheck, ShieldQuestion } from "@lucide/svelte";
  import Badge from "$components/shared/Badge.svelte";
  import type { Signatory } from "$lib/backend";
  import { key } from "$lib/state/key.svelte";

  let { signatory }: { signatory: Signatory } = $props();
</script>

{#if !signatory.verified}
  <Badge
    tone="warn"
    icon={ShieldQuestion}
    title="An agent could have enrolled this key. Verify it in Settings."
  >
    Unverified key
  </Badge>
{:else if signatory.key === key.status?.publicKey}
  <Badge tone="accent" icon={BadgeCheck}>Your key</Badge>
{:else}
  <Badge tone="good" icon={BadgeCheck}>Verified key</Badge>
{/if}
