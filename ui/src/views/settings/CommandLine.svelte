<script lang="ts">
  import { Check, Terminal } from "@lucide/svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Button from "$components/shared/Button.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Section from "$components/shared/Section.svelte";
  import Setting from "$components/shared/Setting.svelte";
  import { commands } from "$lib/backend";
  import { Live } from "$lib/state/live.svelte";
  import { Task } from "$lib/state/task.svelte";

  const command = new Live(() => commands.commandLine());
  const task = new Task();
  let added = $state(false);

  async function install() {
    await commands.installCommandLine();
    added = true;
    command.reload();
  }
</script>

<Section title="Command line">
  <div class="card">
    {#if command.value || added}
      <Setting title="The sprag command" text={command.value ?? "Open a new terminal to use it."}>
        <Badge tone="good" icon={Check}>On your PATH</Badge>
      </Setting>
    {:else}
      <Setting
        title="The sprag command"
        text="Your agents work through it. Sprag adds it to your PATH, in your shell's profile if need be, and updates it with the app."
      >
        <Button icon={Terminal} busy={task.busy} onclick={() => task.run(install)}> Put it on PATH </Button>
      </Setting>
    {/if}
  </div>
  <Problem failure={task.failure} />
</Section>
