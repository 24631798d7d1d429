<script lang="ts">
  import { RefreshCw, ShieldCheck } from "@lucide/svelte";
  import RunGates, { runGates } from "$components/gate/RunGates.svelte";
  import { standing } from "$components/gate/result";
  import Mark, { type MarkState } from "$components/proof/Mark.svelte";
  import Empty from "$components/shared/Empty.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import Menu from "$components/shared/Menu.svelte";
  import Notice from "$components/shared/Notice.svelte";
  import Output from "$components/shared/Output.svelte";
  import Page from "$components/shared/Page.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import { arrows } from "$lib/arrows";
  import type { Pipeline } from "$lib/backend";
  import { duration, relative } from "$lib/format";
  import { offer } from "$lib/state/actions.svelte";
  import { clock } from "$lib/state/clock.svelte";
  import type { ScreenProps } from "../screens";
  import GateRow from "./GateRow.svelte";

  let { project }: ScreenProps = $props();

  const EXAMPLE = '[[gate]]\nname = "unit"\ncommand = ["npm", "test"]\ninputs = ["src/**", "tests/**"]';
  const job = $derived(project.job("gates"));
  const afresh = {
    id: "run-gates-afresh",
    title: "Run gates without the cache",
    group: "Gates",
    icon: RefreshCw,
    run: () => runGates(project, null, false),
  };
  offer(() => (job.busy ? [] : [afresh]));

  function headline({ last }: Pipeline): [MarkState, string, string] {
    if (job.busy) {
      const waiting = job.gates.size === 0;
      return [
        "running",
        "Running",
        waiting ? "Starting, after any run that is under way" : "The cheapest gates go first",
      ];
    }
    if (!last)
      return ["missing", "Not run yet", "Gates run from cheap to costly, and every packet must pass them"];
    const { verdict, current } = last;
    const when = `Ran ${relative(verdict.generatedAt, clock.now)} in ${duration(verdict.durationMs)}`;
    const detail = current ? when : `${when} · Files have changed since`;
    const stopper = verdict.gates.find(({ gate }) => gate === verdict.failedGate);
    if (stopper?.status === "fail") return ["failed", `${stopper.gate} failed`, detail];
    if (stopper?.note === "interrupted") return ["skipped", "Cancelled", detail];
    if (stopper) return ["broken", `${stopper.gate} could not run`, detail];
    if (!verdict.ok) return ["skipped", "No gate ran", detail];
    if (!current) return ["stale", "Passed on earlier files", detail];
    return ["passed", verdict.filteredGates?.length ? "The chosen gates pass" : "All gates pass", detail];
  }
</script>

<Loaded source={project.pipeline}>
  {#snippet children(pipeline)}
    {#if pipeline.gates.length === 0}
      <Empty
        icon={ShieldCheck}
        title="No gates yet"
        text="A gate is a check that every packet must pass, such as the tests or a linter. Add one to `sprag.toml`:"
      >
        <div class="example"><Output text={EXAMPLE} /></div>
      </Empty>
    {:else}
      {const [mark, title, detail] = $derived(headline(pipeline))}
      <Page>
        <header class="row" aria-live="polite">
          <Mark state={mark} size={26} />
          <div class="grow">
            <h2 class="clip">{title}</h2>
            <p class="meta clip">{detail}</p>
          </div>
          <Menu label="More ways to run" actions={[afresh]} />
          <RunGates {project} look="primary" />
        </header>
        <Problem failure={job.cancelled ? undefined : job.failure} />
        {#if pipeline.detected}
          <Notice
            title="These gates were found from the project's files"
            text="List them in `sprag.toml` to keep them."
          />
        {/if}
        <div class="card" {@attach arrows}>
          {#each pipeline.gates as gate (gate.name)}
            <GateRow
              {gate}
              standing={standing(gate, pipeline, job)}
              onrun={job.busy ? undefined : () => runGates(project, gate.name, false)}
            />
          {/each}
        </div>
      </Page>
    {/if}
  {/snippet}
</Loaded>

<style>
  header {
    gap: 12px;
  }
  h2 {
    font-size: var(--text-lg);
  }
  .example {
    text-align: left;
  }
</style>
