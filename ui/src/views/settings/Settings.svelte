<script lang="ts">
  import Page from "$components/shared/Page.svelte";
  import TopBar from "$components/shell/TopBar.svelte";
  import { sections } from "./sections";
</script>

<TopBar title="Settings" />
<Page narrow>
  {#each sections as Section (Section)}
    <Section />
  {/each}
</Page>
