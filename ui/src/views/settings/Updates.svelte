<script lang="ts">
  import { RefreshCw } from "@lucide/svelte";
  import Button from "$components/shared/Button.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Section from "$components/shared/Section.svelte";
  import Setting from "$components/shared/Setting.svelte";
  import Switch from "$components/shared/Switch.svelte";
  import { Task } from "$lib/state/task.svelte";
  import { attempt } from "$lib/state/toasts.svelte";
  import { updates } from "$lib/state/updates.svelte";

  const task = new Task();
  const { installation, release } = $derived(updates);
  const standing = $derived.by(() => {
    if (installation?.obstacle) return `${installation.obstacle.message} ${installation.obstacle.hint}`;
    if (release) return `Version ${release.version} is out.`;
    return release === null && !task.failure ? "This is the newest version." : undefined;
  });
</script>

{#if installation}
  <Section title="Updates">
    <div class="card">
      <Setting title="Sprag {installation.version}" text={standing}>
        {#if !installation.obstacle}
          <Button icon={RefreshCw} busy={task.busy} onclick={() => task.run(() => updates.check())}
            >Check now</Button
          >
        {/if}
        {#if release}
          <Button look="primary" onclick={() => (updates.reading = true)}>See what is new</Button>
        {/if}
      </Setting>
      {#if !installation.obstacle}
        <Setting
          title="Check once a day"
          text="This is Sprag's only use of the network. Nothing is installed without your click."
        >
          <Switch
            label="Check once a day"
            bind:checked={
              () => installation.checksQuietly,
              (wanted) => attempt(() => updates.allowChecks(wanted))
            }
          />
        </Setting>
      {/if}
    </div>
    <Problem failure={task.failure} />
  </Section>
{/if}
