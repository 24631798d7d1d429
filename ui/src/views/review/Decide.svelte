<!-- @component Approve and Reject, and how the rerun is going. -->
<script lang="ts">
  import { ArrowRight, RefreshCw, Signature, Square, X } from "@lucide/svelte";
  import Button from "$components/shared/Button.svelte";
  import Notice from "$components/shared/Notice.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import ActionBar from "$components/shell/ActionBar.svelte";
  import { commands, type ProofFinding } from "$lib/backend";
  import { plural } from "$lib/format";
  import { offer } from "$lib/state/actions.svelte";
  import { waitingRequests } from "$lib/state/inbox";
  import { key } from "$lib/state/key.svelte";
  import { router } from "$lib/state/router.svelte";
  import { toasts } from "$lib/state/toasts.svelte";
  import { workspace } from "$lib/state/workspace.svelte";
  import Reject from "./Reject.svelte";
  import type { ReviewProps } from "./sections";

  interface Props extends Omit<ReviewProps, "show"> {
    /** What would be signed is no longer what is on screen. */
    outdated: boolean;
    onrefresh: () => void;
    ondecided: (refusals: ProofFinding[]) => void;
  }

  let { project, review, job, outdated, onrefresh, ondecided }: Props = $props();
  let rejecting = $state(false);

  const { request } = $derived(review);
  const open = $derived(request.state === "waiting" && !job.busy);
  const approvable = $derived(open && !outdated && !review.moot && review.blockers.length === 0);
  const next = $derived(waitingRequests(workspace.projects).find(({ item }) => item.id !== request.id));
  const total = $derived(request.action.kind === "advance" ? review.gates.length + review.proofs.length : 0);
  const steps = $derived([...job.gates, ...job.commands]);
  const finished = $derived(Math.min(total, steps.filter(([, step]) => step.state !== "running").length));

  const text = $derived.by(() => {
    const running = steps.find(([, step]) => step.state === "running")?.[0];
    if (job.busy)
      return running
        ? `Running ${Math.min(finished + 1, total)} of ${total}: ${running}`
        : "Checking the files…";
    if (request.state !== "waiting") return next ? `Next: ${next.item.title}` : "Nothing else waits for you.";
    if (job.cancelled) return "Cancelled. Nothing was signed.";
    return total
      ? `Approving runs ${plural(total, "command")} again, then signs with your key.`
      : "Your answer is signed with your key.";
  });

  async function approve() {
    // Taken now, since the person may leave this screen while the proofs run.
    const [target, { revision, request: asked }, running] = [project, review, job];
    if (!(await key.require())) return;
    await running.start(async (reporter) => {
      const { approved, findings } = await commands.approve(target.root, asked.id, revision, reporter);
      target.changed();
      if (isOnScreen(asked.id)) ondecided(findings);
      else
        toasts.show({
          tone: approved ? "good" : "bad",
          title: `${approved ? "Approved" : "Not approved"}: ${asked.title}`,
        });
    });
    if (running.failure && !isOnScreen(asked.id)) {
      toasts.show({ tone: "bad", title: `Not approved: ${asked.title}`, text: running.failure.message });
    }
  }

  const isOnScreen = (id: string) => router.route.page === "review" && router.route.request === id;

  function goOn() {
    if (next) router.replace({ page: "review", root: next.project.root, request: next.item.id });
    else router.open(project.root);
  }

  offer(() => [
    ...(approvable
      ? [
          {
            id: "approve",
            title: "Approve",
            group: "This request",
            icon: Signature,
            keys: "Mod+Enter",
            run: approve,
          },
        ]
      : []),
    ...(open
      ? [
          {
            id: "reject",
            title: "Reject…",
            group: "This request",
            icon: X,
            keys: "X",
            run: () => (rejecting = true),
          },
        ]
      : []),
  ]);
</script>

<ActionBar {text} progress={job.busy && total ? finished / total : undefined}>
  {#snippet above()}
    {#if outdated && !job.busy}
      <Notice
        tone="warn"
        title="The files changed while you were reading"
        text="You sign only what you have seen."
      >
        <Button icon={RefreshCw} onclick={onrefresh}>Show the latest</Button>
      </Notice>
    {:else if job.failure?.code === "not-enrolled"}
      <Notice
        tone="bad"
        title="Your key is not an approver of this project"
        text="Ask to be added, or replace a lost key."
      >
        <Button onclick={() => router.go({ page: "settings" })}>Open Settings</Button>
      </Notice>
    {:else if open && !job.cancelled}
      <Problem failure={job.failure} />
    {/if}
  {/snippet}
  {#if request.state !== "waiting"}
    <Button large icon={ArrowRight} onclick={goOn}>{next ? "Next request" : `Go to ${project.name}`}</Button>
  {:else}
    {#if job.busy}
      <Button large icon={Square} disabled={job.cancelled} onclick={() => job.cancel()}>Cancel</Button>
    {:else}
      <Button large look="danger" onclick={() => (rejecting = true)}>Reject</Button>
    {/if}
    <Button large look="primary" icon={Signature} busy={job.busy} disabled={!approvable} onclick={approve}
      >Approve</Button
    >
  {/if}
</ActionBar>

{#if rejecting}
  <Reject {project} {request} onclose={() => (rejecting = false)} onrejected={() => ondecided([])} />
{/if}
