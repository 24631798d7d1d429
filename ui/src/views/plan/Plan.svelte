<script lang="ts">
  import Page from "$components/shared/Page.svelte";
  import type { ScreenProps } from "../screens";
  import * as sections from "./sections";

  let { project }: ScreenProps = $props();
</script>

<Page>
  {#each sections.main as Section (Section)}
    <Section {project} />
  {/each}
  {#snippet side()}
    {#each sections.side as Section (Section)}
      <Section {project} />
    {/each}
  {/snippet}
</Page>
