<script lang="ts">
  import { Gauge, Plus, ScanEye, Trash2 } from "@lucide/svelte";
  import { untrack } from "svelte";
  import Refusals from "$components/proof/Refusals.svelte";
  import Source from "$components/proof/Source.svelte";
  import RuleForm from "$components/rule/RuleForm.svelte";
  import Votes from "$components/rule/Votes.svelte";
  import { kinds, options, tiers } from "$components/rule/words";
  import Badge from "$components/shared/Badge.svelte";
  import Button from "$components/shared/Button.svelte";
  import Confirm, { type Question } from "$components/shared/Confirm.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import Menu from "$components/shared/Menu.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Section from "$components/shared/Section.svelte";
  import Setting from "$components/shared/Setting.svelte";
  import { type Convened, commands, type RuleView } from "$lib/backend";
  import { offer } from "$lib/state/actions.svelte";
  import { key } from "$lib/state/key.svelte";
  import type { ScreenProps } from "../screens";

  let { project }: ScreenProps = $props();
  const book = untrack(() => project.live(() => commands.rulebook(project.root)));
  const job = $derived(project.job("rules"));
  let adding = $state(false);
  let question = $state<Question>();
  let convened = $state.raw<Convened>();

  const rules = $derived(book.value?.rules ?? []);
  const canConvene = $derived(
    project.overview.value?.status?.packet && rules.some(({ rule }) => rule.kind === "reviewer" && rule.run),
  );

  function remark({ rule, standing }: RuleView): string {
    if ("other" in standing) {
      const other = rules.find((it) => it.rule.id === standing.other)?.sentence;
      return `${standing.state === "overruled" ? "Overruled by" : "Conflicts with"} “${other}”`;
    }
    const measure = book.value?.measures.find((it) => it.rule.id === rule.id);
    if (measure) return `Best ${measure.best} · latest ${measure.recent.at(-1) ?? measure.best}`;
    return standing.state === "dormant" ? "Its track is not active" : "";
  }

  const signed = (title: string, text: string, verb: string, run: () => Promise<unknown>) => () => {
    question = { title, text, verb, run: async () => (await key.require()) && run() };
  };

  function menu({ rule, sentence }: RuleView) {
    const reset = () => job.start((reporter) => commands.resetMeasure(project.root, rule.text, reporter));
    const accept = {
      id: "reset",
      title: "Accept the present value…",
      icon: Gauge,
      run: signed("Measure it now, and hold later work to that?", sentence, "Measure and sign", reset),
    };
    const remove = {
      id: "remove",
      title: "Remove…",
      icon: Trash2,
      run: signed("Remove this rule?", sentence, "Remove", () => commands.removeRule(project.root, rule.id)),
    };
    return rule.kind === "measure" ? [accept, remove] : [remove];
  }

  const convene = () =>
    job.start(async (reporter) => {
      convened = await commands.conveneCouncil(project.root, reporter);
    });

  offer(() => [
    { id: "new-rule", title: "New rule…", group: "Plan", icon: Plus, run: () => (adding = true) },
  ]);
</script>

<Section title="Rules" note={rules.length > 1 ? "The higher tier wins" : undefined}>
  {#snippet actions()}
    {#if canConvene}
      <Button look="quiet" icon={ScanEye} busy={job.busy} onclick={convene}>Hear the council</Button>
    {/if}
    <Button look="quiet" icon={Plus} onclick={() => (adding = true)}>New rule</Button>
  {/snippet}
  <Problem failure={job.failure} />
  <Loaded source={book}>
    <div class="card">
      {#each options(tiers) as tier (tier.value)}
        {#each rules.filter(({ rule }) => rule.tier === tier.value) as view, index (view.rule.id)}
          {const kind = $derived(kinds[view.rule.kind])}
          {#if index === 0}
            <h3 class="meta">{tier.label}</h3>
          {/if}
          <div class={["item", view.standing.state]}>
            <span class="meta row" title={kind.label}><kind.icon size={15} /></span>
            <div class="grow wrap">
              <p class="demand"><Inline text={view.sentence} /></p>
              <p class="meta">{remark(view)}</p>
            </div>
            {#if view.standing.state === "clashes"}
              <Badge tone="bad">Blocks work</Badge>
            {/if}
            {#if view.signed}
              <Source by="signature" bare />
            {/if}
            <Menu label="Actions for {view.rule.text}" actions={menu(view)} />
          </div>
        {/each}
      {/each}
      {#if rules.length === 0}
        <Setting
          title="No rules yet"
          text="Tell every agent what to keep to: guidance, banned phrases, what to ask before doing, reviewers, and numbers that may get no worse."
        />
      {/if}
    </div>
  </Loaded>
</Section>

{#if adding}
  <RuleForm root={project.root} onclose={() => (adding = false)} />
{:else if question}
  <Confirm {question} onclose={() => (question = undefined)} />
{:else if convened}
  <Modal title="What the council says of the open packet" wide onclose={() => (convened = undefined)}>
    {#if convened.sitting}
      <Votes sitting={convened.sitting} />
    {:else}
      <Refusals findings={convened.findings} />
    {/if}
  </Modal>
{/if}

<style>
  h3 {
    padding: 4px 14px;
    background: var(--sunken);
    font-size: var(--text-sm);
    font-weight: 550;
  }
  .item {
    padding-right: 6px;
  }
  .overruled .demand {
    text-decoration: line-through;
  }
  :is(.overruled, .dormant) .demand {
    color: var(--ink-faint);
  }
</style>
