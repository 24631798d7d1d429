<script lang="ts">
  import { KeyRound, Plus, ShieldOff, UserMinus } from "@lucide/svelte";
  import { enrol, enrolOwnKey } from "$components/approval/enrol";
  import Signatory from "$components/approval/Signatory.svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Button from "$components/shared/Button.svelte";
  import Confirm, { type Question } from "$components/shared/Confirm.svelte";
  import Field from "$components/shared/Field.svelte";
  import Menu from "$components/shared/Menu.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Setting from "$components/shared/Setting.svelte";
  import Initial from "$components/shell/Initial.svelte";
  import { type ApproverView, commands } from "$lib/backend";
  import { key } from "$lib/state/key.svelte";
  import type { Project } from "$lib/state/project.svelte";
  import { Task } from "$lib/state/task.svelte";
  import { attempt } from "$lib/state/toasts.svelte";

  let { project }: { project: Project } = $props();
  let question = $state.raw<Question>();
  let pasted = $state<string>();
  const task = new Task();

  const approvers = $derived(project.overview.value?.approvers.filter(({ active }) => active) ?? []);
  const enrolled = $derived(approvers.some((approver) => approver.key === key.status?.publicKey));

  async function add() {
    await enrol(project, pasted ?? "");
    pasted = undefined;
  }

  const verify = ({ key: publicKey, fingerprint }: ApproverView): Question => ({
    title: "Do you know whose key this is?",
    text: `Ask its owner for the fingerprint, outside this project. Verify it only if theirs is \`${fingerprint}\`.`,
    verb: "It matches",
    run: () => commands.pinApprover(publicKey, true),
  });

  const remove = ({ key: publicKey, fingerprint }: ApproverView): Question => ({
    title: "Remove this approver?",
    text: `The key \`${fingerprint}\` could no longer approve in ${project.name}. What it signed stays in force.`,
    verb: "Sign and remove",
    run: async () => (await key.require()) && commands.removeApprover(project.root, publicKey),
  });

  const reset = (): Question => ({
    title: "Replace a lost key?",
    text: "Your present key lets itself in. The log shows this for good, and everyone else sees the key as unverified until they check it.",
    verb: "Sign and replace",
    run: async () => (await key.require()) && commands.resetKey(project.root),
  });

  function menu(approver: ApproverView) {
    const unpin = () => attempt(() => commands.pinApprover(approver.key, false));
    return [
      ...(approver.verified
        ? [{ id: "unpin", title: "Mark as unverified", icon: ShieldOff, run: unpin }]
        : []),
      { id: "remove", title: "Remove…", icon: UserMinus, run: () => (question = remove(approver)) },
    ];
  }
</script>

<div class="card">
  <div class="item head">
    <Initial name={project.name} />
    <strong class="grow clip">{project.name}</strong>
    <Button look="quiet" icon={Plus} onclick={() => (pasted = "")}>Add an approver</Button>
  </div>
  {#each approvers as approver (approver.key)}
    <div class="item head">
      <KeyRound size={15} class="soft" />
      <code class="soft grow clip">{approver.fingerprint}</code>
      {#if approver.reset}
        <Badge title="It let itself in, in place of a lost key.">After a reset</Badge>
      {/if}
      <Signatory signatory={approver} />
      {#if !approver.verified}
        <Button onclick={() => (question = verify(approver))}>Verify</Button>
      {/if}
      <Menu label="More for this key" actions={menu(approver)} />
    </div>
  {/each}
  {#if approvers.length === 0}
    <Setting
      title="Nobody yet"
      text="The first key needs no signature, so enrol yours before an agent enrols one."
    >
      <Button onclick={() => attempt(() => enrolOwnKey(project))}>Enrol my key</Button>
    </Setting>
  {:else if !enrolled}
    <Setting title="Your key is not among them" text="An approver can let it in.">
      <Button onclick={() => (question = reset())}>Replace a lost key</Button>
      <Button onclick={() => attempt(() => enrolOwnKey(project))}>Ask to be added</Button>
    </Setting>
  {/if}
</div>

{#if question}
  <Confirm {question} onclose={() => (question = undefined)} />
{/if}
{#if pasted !== undefined}
  <Modal title="Add an approver" onclose={() => (pasted = undefined)} onsubmit={() => task.run(add)}>
    <Field
      label="Their public key"
      help="They can copy it from their own Settings, or send you an SSH .pub file."
    >
      <textarea rows="3" spellcheck="false" placeholder="ssh-ed25519 AAAA…" bind:value={pasted}></textarea>
    </Field>
    <Problem failure={task.failure} />
    {#snippet actions()}
      <Button type="submit" look="primary" busy={task.busy} disabled={!pasted?.trim()}>Continue</Button>
    {/snippet}
  </Modal>
{/if}

<style>
  .head {
    padding-block: 6px;
    padding-right: 8px;
  }
</style>
