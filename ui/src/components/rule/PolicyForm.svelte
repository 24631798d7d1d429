<!-- @component Asks how far agents may go, and signs the answer. -->
<script lang="ts">
  import { untrack } from "svelte";
  import Button from "$components/shared/Button.svelte";
  import Choice from "$components/shared/Choice.svelte";
  import Field from "$components/shared/Field.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Select from "$components/shared/Select.svelte";
  import { commands, type PauseTrigger, type Policy, type PolicyMode } from "$lib/backend";
  import { key } from "$lib/state/key.svelte";
  import { Task } from "$lib/state/task.svelte";
  import { globs, modes, options } from "./words";

  let { root, policy, onclose }: { root: string; policy: Policy; onclose: () => void } = $props();
  const draft = $state(untrack(() => ({ ...policy })));
  let paths = $state(draft.pausePaths.join(", "));
  const task = new Task();

  const meanings: Record<PolicyMode, string> = {
    "step-by-step": "Work waits for you after each packet.",
    hybrid: "Work waits for you at the end of each phase.",
    "run-to-completion": "Work waits for you only at a stage, a waiver or a safety floor.",
  };
  const triggers: Record<PauseTrigger, string> = {
    "elevated-risk": "A packet of elevated risk",
    "doubtful-change": "A change that may have weakened a check",
    dissent: "A packet on which a reviewer was outvoted",
  };

  async function sign() {
    if (!(await key.require())) return;
    await commands.setPolicy(root, { ...draft, pausePaths: globs(paths) });
    onclose();
  }
</script>

<Modal title="How far may agents go without you?" wide {onclose} onsubmit={() => task.run(sign)}>
  <div class="stack tight">
    <div class="row"><Choice label="Mode" options={options(modes)} bind:value={draft.mode} /></div>
    <p class="meta">{meanings[draft.mode]}</p>
  </div>
  <div class="stack tight">
    <strong>Also pause after</strong>
    {#each options(triggers) as { value, label } (value)}
      <label class="row"><input type="checkbox" {value} bind:group={draft.pauseOn}>{label}</label>
    {/each}
    <input
      aria-label="A change to these files"
      placeholder="A change to these files: migrations/**"
      bind:value={paths}
    >
  </div>
  <div class="three">
    <Field label="A pause is ended by">
      <Select
        options={options({ person: "You alone", anyone: "You or an agent" })}
        bind:value={draft.resume}
      />
    </Field>
    <Field label="Subagents">
      <Select
        options={options({ never: "Never", "when-helpful": "When helpful", freely: "Freely" })}
        bind:value={draft.subagents}
      />
    </Field>
    <Field label="A council decides">
      <Select
        options={options({ unanimous: "Unanimously", majority: "By majority" })}
        bind:value={draft.convergence}
      />
    </Field>
  </div>
  <label class="row">
    <input type="checkbox" bind:checked={draft.singleExecutor}>
    One agent does all the work, one packet at a time
  </label>
  <Problem failure={task.failure} />
  {#snippet actions()}
    <Button type="submit" look="primary" busy={task.busy}>Sign the policy</Button>
  {/snippet}
</Modal>

<style>
  .tight {
    --gap: 6px;
  }
  .three {
    --gap: 12px;
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: var(--gap);
  }
  [type="checkbox"] {
    accent-color: var(--accent-solid);
  }
</style>
