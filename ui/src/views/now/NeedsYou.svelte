<script lang="ts">
  import { CheckCheck, KeyRound, ShieldQuestion } from "@lucide/svelte";
  import { enrolOwnKey } from "$components/approval/enrol";
  import OverdueRow from "$components/request/OverdueRow.svelte";
  import RequestRow from "$components/request/RequestRow.svelte";
  import WaitingRow from "$components/request/WaitingRow.svelte";
  import Section from "$components/shared/Section.svelte";
  import { arrows } from "$lib/arrows";
  import { router } from "$lib/state/router.svelte";
  import { attempt } from "$lib/state/toasts.svelte";
  import type { NowProps } from "./sections";

  let { project, status }: NowProps = $props();

  const SHOWN_LOOPS = 3;
  const strangers = $derived(
    project.overview.value?.approvers.filter((it) => it.active && !it.verified) ?? [],
  );
  const idle = $derived(status.requests.length + status.overdue.length === 0);
  const hidden = $derived(status.overdue.length - SHOWN_LOOPS);
</script>

<Section title="Needs you" note={hidden > 0 ? `${hidden} more overdue in the Inbox` : undefined}>
  <div class="card" {@attach arrows}>
    {#each status.requests as request (request.id)}
      <RequestRow {project} {request} />
    {/each}
    {#each status.overdue.slice(0, SHOWN_LOOPS) as loop (loop.id)}
      <OverdueRow {project} {loop} />
    {/each}
    {#if strangers.length > 0}
      <WaitingRow
        icon={ShieldQuestion}
        tone="warn"
        title="An unverified key can approve here"
        text="An agent could have enrolled it. Check whose it is."
        verb="Check"
        onclick={() => router.go({ page: "settings" })}
      />
    {:else if idle && project.overview.value?.approvers.length === 0}
      <WaitingRow
        icon={KeyRound}
        tone="accent"
        title="Become this project's approver"
        text="The first key needs no signature, so enrol yours before an agent enrols one."
        verb="Enrol"
        onclick={() => attempt(() => enrolOwnKey(project))}
      />
    {:else if idle}
      <p class="item soft"><CheckCheck size={16} />Nothing right now.</p>
    {/if}
  </div>
</Section>
