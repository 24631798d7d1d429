<script lang="ts">
  import { FileWarning } from "@lucide/svelte";
  import Button from "$components/shared/Button.svelte";
  import Empty from "$components/shared/Empty.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import Page from "$components/shared/Page.svelte";
  import { sentence } from "$lib/format";
  import { router } from "$lib/state/router.svelte";
  import type { ScreenProps } from "../screens";
  import * as sections from "./sections";

  let { project }: ScreenProps = $props();
</script>

<Loaded source={project.overview}>
  {#snippet children({ status, problem })}
    {#if status}
      <Page>
        {#each sections.main as Section (Section)}
          <Section {project} {status} />
        {/each}
        {#snippet side()}
          {#each sections.side as Section (Section)}
            <Section {project} {status} />
          {/each}
        {/snippet}
      </Page>
    {:else if problem}
      <Empty icon={FileWarning} tone="warn" title={sentence(problem.message)} text={sentence(problem.hint)}>
        {#if ["bad-plan", "empty-plan", "unclear-stage"].includes(problem.code)}
          <Button look="primary" onclick={() => router.open(project.root, "plan")}>Open the plan</Button>
        {/if}
      </Empty>
    {/if}
  {/snippet}
</Loaded>
