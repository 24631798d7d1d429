<!-- @component A new release's notes, and the click that installs it. -->
<script lang="ts">
  import Button from "$components/shared/Button.svelte";
  import Markdown from "$components/shared/Markdown.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Notice from "$components/shared/Notice.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import { Channel, commands, type NewRelease } from "$lib/backend";
  import { Task } from "$lib/state/task.svelte";
  import { updates } from "$lib/state/updates.svelte";

  let { release }: { release: NewRelease } = $props();
  let percent = $state(0);
  const task = new Task();

  function install() {
    percent = 0;
    return commands.installUpdate(release.version, new Channel((now) => (percent = now)));
  }
</script>

<!-- It stays open while it installs, so that the restart cannot interrupt anything that the person began. -->
<Modal
  title="Sprag {release.version}"
  description="You have {updates.installation?.version}. The download is checked by its signature."
  locked={task.busy}
  onclose={() => (updates.reading = false)}
  onsubmit={() => task.run(install)}
>
  {#if release.notes}
    <div class="card notes"><Markdown text={release.notes} /></div>
  {/if}
  {#if updates.installation?.needsPassword}
    <Notice title="Your system will ask for your password" text="Its package manager installs the update." />
  {/if}
  <Problem failure={task.failure} />
  {#snippet aside()}
    {#if task.busy}
      <span class="meta" role="status">{percent < 100 ? `Downloading: ${percent}%` : "Installing…"}</span>
    {/if}
  {/snippet}
  {#snippet actions()}
    <Button type="submit" look="primary" busy={task.busy}>Install and restart</Button>
  {/snippet}
</Modal>

<style>
  .notes {
    max-height: 240px;
    padding: 12px 16px;
    overflow-y: auto;
  }
</style>
