<!-- @component Asks for a new rule, and signs it. -->
<script lang="ts">
  import Button from "$components/shared/Button.svelte";
  import Choice from "$components/shared/Choice.svelte";
  import Field from "$components/shared/Field.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Select from "$components/shared/Select.svelte";
  import { type Better, commands, type RuleKind, type RuleTier } from "$lib/backend";
  import { Job } from "$lib/state/job.svelte";
  import { key } from "$lib/state/key.svelte";
  import { globs, kinds, options, tiers } from "./words";

  let { root, onclose }: { root: string; onclose: () => void } = $props();
  let kind = $state<RuleKind>("guidance");
  let tier = $state<RuleTier>("technical");
  let better = $state<Better>("higher");
  let tolerance = $state<number | null>(0);
  const typed = $state({ text: "", detail: "", topic: "", paths: "", command: "" });
  const job = new Job();

  const words = $derived(kinds[kind]);
  const isPhrase = $derived(kind === "banned" || kind === "fixed");
  const runs = $derived(kind === "reviewer" || kind === "measure");
  const choices = (Object.keys(kinds) as RuleKind[]).map((value) => ({ value, label: kinds[value].label }));

  async function sign() {
    if (!(await key.require())) return;
    const rule = {
      ...typed,
      kind,
      tier,
      better,
      tolerance,
      detail: words.detail ? typed.detail : null,
      paths: isPhrase ? globs(typed.paths) : [],
      command: runs ? typed.command : null,
    };
    await job.start((reporter) => commands.addRule(root, rule, reporter).then(onclose));
  }
</script>

<Modal
  title="New rule"
  description="Every briefing shows it. An agent cannot remove or overrule it without your signature."
  onclose={() => (job.busy ? job.cancel() : onclose())}
  onsubmit={sign}
>
  <div class="pair">
    <Field label="Kind"><Select options={choices} bind:value={kind} /></Field>
    <Field label="Tier"><Select options={options(tiers)} bind:value={tier} /></Field>
  </div>
  <Field label={words.field}><input bind:value={typed.text} placeholder={words.example}></Field>
  {#if words.detail}
    <Field label={words.detail}><input bind:value={typed.detail}></Field>
  {/if}
  {#if isPhrase}
    <Field label="In these files" help="Globs with commas between them. Empty means all.">
      <input bind:value={typed.paths} placeholder="site/**, *.md">
    </Field>
  {:else if runs}
    <Field
      label="Command"
      help={kind === "measure"
        ? "Its last line holds the number. It runs now, to set the bar."
        : "It gets the work on stdin, and ends with a line such as “verdict: pass”."}
    >
      <input bind:value={typed.command} spellcheck="false">
    </Field>
  {/if}
  {#if kind === "measure"}
    <div class="pair">
      <Field label="Tolerance, in percent">
        <input type="number" min="0" max="100" step="any" bind:value={tolerance}>
      </Field>
      <Choice
        label="Direction"
        options={options({ higher: "Higher is better", lower: "Lower is better" })}
        bind:value={better}
      />
    </div>
  {:else}
    <Field label="Topic" help="Optional. Of two rules on one topic, the higher tier wins.">
      <input bind:value={typed.topic}>
    </Field>
  {/if}
  <Problem failure={job.failure} />
  {#snippet actions()}
    <Button type="submit" look="primary" busy={job.busy}>Sign the rule</Button>
  {/snippet}
</Modal>

<style>
  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
    align-items: end;
    gap: 12px;
  }
</style>
