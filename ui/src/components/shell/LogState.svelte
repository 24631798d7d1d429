<!-- @component What the last audit found. It never takes the index's word. -->
<script lang="ts">
  import { LoaderCircle, ShieldAlert, ShieldCheck } from "@lucide/svelte";
  import LogDialog from "$components/history/LogDialog.svelte";
  import Badge from "$components/shared/Badge.svelte";
  import { plural } from "$lib/format";
  import { offer } from "$lib/state/actions.svelte";
  import type { Project } from "$lib/state/project.svelte";

  let { project }: { project: Project } = $props();

  const { value: audit, failure } = $derived(project.log.audit);
  const show = () => (project.log.open = true);

  offer(() => [{ id: "log", title: "Check the log", group: project.name, icon: ShieldCheck, run: show }]);
</script>

<button type="button" onclick={show}>
  {#if failure}
    <Badge tone="bad" icon={ShieldAlert}>Log unreadable</Badge>
  {:else if !audit}
    <Badge icon={LoaderCircle}>Checking the log</Badge>
  {:else if audit.ok}
    <Badge icon={ShieldCheck}>Log intact</Badge>
  {:else}
    <Badge tone="bad" icon={ShieldAlert}>{plural(audit.problems.length, "log problem")}</Badge>
  {/if}
</button>

{#if project.log.open}
  <LogDialog {project} />
{/if}

<style>
  button {
    display: flex;
    border-radius: var(--radius-sm);
  }
  button:hover {
    box-shadow: 0 0 0 1px var(--line-strong);
  }
</style>
