import type { MarkState } from "$components/proof/Mark.svelte";
import type { GateResult, GateStatus, Pipeline, PipelineGate, TestCounts } from "$lib/backend";
import { duration, plural, sentence } from "$lib/format";
import type { Job } from "$lib/state/job.svelte";

export const gateMarks: Record<GateStatus, MarkState> = {
  pass: "passed",
  fail: "failed",
  skip: "skipped",
  error: "broken",
};

export interface Standing {
  mark: MarkState;
  summary: string;
  output: string;
  result?: GateResult;
}

export function testCounts({ ran, failed, skipped }: TestCounts): string {
  return [plural(ran, "test"), failed && `${failed} failed`, skipped && `${skipped} skipped`]
    .filter(Boolean)
    .join(", ");
}

export function summarise(result: GateResult): string {
  if (result.status === "skip" || result.status === "error") return sentence(result.note ?? "Skipped");
  const findings = result.findingsTotal ?? result.findings.length;
  const found = result.tests ? testCounts(result.tests) : findings > 0 && plural(findings, "finding");
  return [found, result.cached ? "cached" : duration(result.durationMs)].filter(Boolean).join(" · ");
}

/** One fact about a result, where there is no room for its summary. */
export function gist(result: GateResult): string {
  if (result.status === "pass") return result.cached ? "Cached" : duration(result.durationMs);
  return result.tests?.failed ? `${result.tests.failed} of ${result.tests.ran} failed` : summarise(result);
}

/** Where a gate stands: in the run that is going on, or else in the last one. */
export function standing(gate: PipelineGate, { last }: Pipeline, job: Job): Standing {
  if (job.busy) {
    const step = job.gates.get(gate.name);
    if (step?.result)
      return { ...step, mark: gateMarks[step.result.status], summary: summarise(step.result) };
    if (step) return { mark: "running", summary: "Running", output: step.output };
    return { mark: "missing", summary: "", output: "" };
  }
  const result = last?.verdict.gates.find((it) => it.gate === gate.name);
  if (!result) {
    if (!gate.enabled) return { mark: "skipped", summary: "Turned off", output: "" };
    return { mark: "missing", summary: last ? "Not in the last run" : "Not run yet", output: "" };
  }
  const mark = result.status === "pass" && !last?.current ? "stale" : gateMarks[result.status];
  return { mark, summary: summarise(result), output: result.outputTail, result };
}
