<script lang="ts">
  import Badge from "$components/shared/Badge.svelte";
  import type { FileDiff } from "$lib/backend";
  import { reveal } from "./highlight";
  import Size from "./Size.svelte";

  let { file }: { file: FileDiff } = $props();

  const path = $derived(reveal(file.path));
  const name = $derived(path.lastIndexOf("/") + 1);
</script>

<span class="clip" title={path}
  ><span class="soft">{path.slice(0, name)}</span><strong>{path.slice(name)}</strong></span
>
{#if file.status === "added"}
  <Badge tone="good">New</Badge>
{:else if file.status === "removed"}
  <Badge tone="bad">Deleted</Badge>
{/if}
<span class="grow"></span>
<Size files={[file]} />
