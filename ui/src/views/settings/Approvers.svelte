<script lang="ts">
  import Section from "$components/shared/Section.svelte";
  import { workspace } from "$lib/state/workspace.svelte";
  import ProjectApprovers from "./ProjectApprovers.svelte";

  const projects = $derived(
    workspace.projects.filter(({ worktree, overview }) => !worktree && !overview.failure),
  );
</script>

{#if projects.length > 0}
  <Section title="Approvers" note="The keys that may sign in each project">
    {#each projects as project (project.root)}
      <ProjectApprovers {project} />
    {/each}
  </Section>
{/if}
