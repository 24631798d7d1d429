<!-- @component The loading and error states of a screen; its content once there is some. -->
<script lang="ts" generics="T">
  import { CircleAlert, RotateCw } from "@lucide/svelte";
  import type { Snippet } from "svelte";
  import { sentence } from "$lib/format";
  import type { Live } from "$lib/state/live.svelte";
  import Button from "./Button.svelte";
  import Empty from "./Empty.svelte";
  import Skeleton from "./Skeleton.svelte";

  let { source, children }: { source: Live<T>; children: Snippet<[T]> } = $props();
</script>

{#if source.failure}
  <Empty
    icon={CircleAlert}
    tone="bad"
    title={sentence(source.failure.message)}
    text={sentence(source.failure.hint)}
  >
    <Button icon={RotateCw} onclick={() => source.reload()}>Try again</Button>
  </Empty>
{:else if source.value !== undefined}
  {@render children(source.value)}
{:else}
  <Skeleton />
{/if}
