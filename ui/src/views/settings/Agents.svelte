<script lang="ts">
  import { Check } from "@lucide/svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Button from "$components/shared/Button.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Section from "$components/shared/Section.svelte";
  import Select from "$components/shared/Select.svelte";
  import Setting from "$components/shared/Setting.svelte";
  import { type AgentConnection, commands } from "$lib/backend";
  import { Live } from "$lib/state/live.svelte";
  import { Task } from "$lib/state/task.svelte";
  import { workspace } from "$lib/state/workspace.svelte";

  const projects = $derived(
    workspace.projects.filter(({ worktree, overview }) => !worktree && !overview.failure),
  );
  let chosen = $state<string>();
  const project = $derived(projects.find(({ root }) => root === chosen) ?? projects[0]);
  const connections = new Live(() => project?.overview.value && commands.agentConnections(project.root));
  const task = new Task();
  /** What the last click did, by project and agent. */
  const changed = $state<Record<string, string>>({});

  async function toggle(root: string, { agent, installed, lastStep }: AgentConnection) {
    const changes = await commands.connectAgent(root, agent, !installed);
    const files = changes.filter(({ action }) => action !== "unchanged").map(({ path }) => `\`${path}\``);
    changed[root + agent] = installed ? "" : `${lastStep} Wrote ${files.join(", ")}.`;
    connections.reload();
  }
</script>

{#if project}
  <Section title="Agents" note="Instructions, a skill, MCP and hooks, added to each one's project settings">
    <Problem failure={task.failure ?? connections.failure} />
    <div class="card">
      {#if projects.length > 1}
        <Setting title="Project">
          <Select
            label="Project"
            options={projects.map(({ root, name }) => ({ value: root, label: name }))}
            bind:value={() => project.root, (root) => (chosen = root)}
          />
        </Setting>
      {/if}
      {#each connections.value ?? [] as connection (connection.agent)}
        {const { agent, title, program, installed } = $derived(connection)}
        {const verb = $derived(installed ? "Disconnect" : "Connect")}
        <Setting
          {title}
          text={changed[project.root + agent] ||
            (program ? `\`${program}\`` : "Its program was not found on this machine.")}
        >
          {#if installed}
            <Badge tone="good" icon={Check}>Connected</Badge>
          {/if}
          <Button
            look={installed ? "quiet" : "plain"}
            aria-label="{verb} {title}"
            onclick={() => task.run(() => toggle(project.root, connection))}
          >
            {verb}
          </Button>
        </Setting>
      {/each}
    </div>
  </Section>
{/if}
