<script lang="ts">
  import { FolderDown, FolderOpen, LayoutTemplate, Sparkles } from "@lucide/svelte";
  import Source from "$components/proof/Source.svelte";
  import Button from "$components/shared/Button.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Logo from "$components/shell/Logo.svelte";
  import { perform } from "$lib/state/actions.svelte";
  import { demo, openDemo } from "$lib/state/demo.svelte";

  const steps = [
    ["claim", "An agent works", "It takes your plan one small packet at a time."],
    ["machine", "Sprag checks", "A packet is done when its checks really pass."],
    ["signature", "You approve", "A stage moves only with your signature."],
  ] as const;
  const running = $derived(
    [...demo.commands, ...demo.gates].find(([, step]) => step.state === "running")?.[0],
  );
</script>

<div class="scroller">
  <div class="welcome">
    <Logo size={64} />
    <h1>Keep your agents on the plan</h1>
    <p class="soft lead">Long work moves one way: forward, on proof.</p>

    <div class="zone">
      <FolderDown size={22} />
      <strong>Drop a project's folder here</strong>
      <p class="meta clip" role="status">
        {demo.busy
          ? `Building the demo by running its packets${running ? `: ${running}` : ""}`
          : "You see what will be written first. Opening a folder runs nothing from it."}
      </p>
      <div class="row">
        <Button look="primary" large icon={FolderOpen} onclick={() => perform("open-folder")}
          >Choose a folder</Button
        >
        <Button large icon={LayoutTemplate} onclick={() => perform("templates")}
          >Start from a template</Button
        >
        <Button large icon={Sparkles} busy={demo.busy} onclick={openDemo}>Open the demo project</Button>
      </div>
    </div>
    <Problem failure={demo.failure} />

    <ol>
      {#each steps as [by, label, text] (by)}
        <li>
          <Source {by} {label} />
          <p class="meta">{text}</p>
        </li>
      {/each}
    </ol>
  </div>
</div>

<style>
  .scroller {
    display: flex;
    flex: 1;
    overflow-y: auto;
  }
  .welcome {
    display: flex;
    flex-direction: column;
    align-items: center;
    width: 620px;
    margin: auto;
    padding: 24px 0 40px;
    text-align: center;
  }
  h1 {
    margin-top: 12px;
    font-size: 24px;
  }
  .lead {
    margin-top: 4px;
    font-size: var(--text-lg);
  }
  .zone {
    display: flex;
    flex-direction: column;
    align-items: center;
    gap: 4px;
    width: 100%;
    margin: 26px 0 12px;
    padding: 28px 24px;
    border: 1.5px dashed var(--line-strong);
    border-radius: 14px;
    background: var(--sunken);
  }
  .zone > :global(svg) {
    margin-bottom: 4px;
    color: var(--accent);
  }
  .zone p {
    max-width: 100%;
    margin-bottom: 14px;
  }
  ol {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 28px;
    padding: 16px 12px 0;
    list-style: none;
  }
  li p {
    margin-top: 6px;
  }
</style>
