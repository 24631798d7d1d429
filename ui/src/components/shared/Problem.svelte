<!-- @component The failure of something that the person just tried, if it failed. -->
<script lang="ts">
  import type { Failure } from "$lib/backend";
  import { sentence } from "$lib/format";
  import Notice from "./Notice.svelte";

  let { failure }: { failure: Failure | undefined } = $props();
</script>

{#if failure}
  <Notice tone="bad" title={sentence(failure.message)} text={sentence(failure.hint)} />
{/if}
