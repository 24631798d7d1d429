<script lang="ts">
  import Mark from "$components/proof/Mark.svelte";
  import Button from "$components/shared/Button.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Notice from "$components/shared/Notice.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import { commands, type TriedClaim } from "$lib/backend";
  import { Job } from "$lib/state/job.svelte";
  import type { Project } from "$lib/state/project.svelte";

  let { project, onclose }: { project: Project; onclose: () => void } = $props();

  const marks = { holds: "passed", fails: "failed", error: "broken", skipped: "skipped" } as const;
  const job = new Job();
  let claims = $state.raw<TriedClaim[]>();
  const tryAll = (commandsToo: boolean) =>
    job.start(async (reporter) => (claims = await commands.tryClaims(project.root, commandsToo, reporter)));
  tryAll(false);
</script>

<Modal
  title="Claims, tried again"
  description="What notes, loops and packets said about the files, held to how they are now."
  wide
  {onclose}
>
  {#if claims}
    <div class="card list">
      {#each claims as { subject, claim, outcome, why } (subject)}
        <div class="item">
          <Mark state={marks[outcome]} />
          <div class="grow wrap">
            <Inline text={claim} />
            <p class="meta">{why}</p>
          </div>
          <code class="meta">{subject}</code>
        </div>
      {:else}
        <p class="item soft">Nothing has been claimed.</p>
      {/each}
    </div>
    {#if claims.some(({ outcome }) => outcome === "skipped")}
      <Notice
        title="Some claims run commands"
        text="They come from the log. Read them above before you run them."
      >
        <Button busy={job.busy} onclick={() => tryAll(true)}>Run them</Button>
      </Notice>
    {/if}
  {/if}
  <Problem failure={job.failure} />
</Modal>

<style>
  .card {
    flex: none;
  }
</style>
