import { SvelteMap } from "svelte/reactivity";
import { Channel, commands, type GateResult, type ProjectProgress as Progress } from "$lib/backend";
import { Task } from "./task.svelte";

/** What a gate or a proof's command is doing, or did, in this job. */
export interface Step {
  state: "running" | "passed" | "failed";
  output: string;
  /** Only a gate has one. */
  result?: GateResult;
}

/** The end of a long output is what explains it. */
const KEPT_CHARACTERS = 60_000;

/** A task that runs a project's commands: it reports each one as it goes, and can be cancelled. */
export class Job extends Task {
  readonly gates = new SvelteMap<string, Step>();
  readonly commands = new SvelteMap<string, Step>();
  cancelled = $state(false);
  #id = 0;
  #command = "";

  start(work: (reporter: Channel<Progress[]>) => Promise<unknown>): Promise<void> {
    return this.run(async () => {
      this.reset();
      const reporter = new Channel<Progress[]>((batch) => {
        for (const event of batch) this.#hear(event);
      });
      this.#id = reporter.id;
      await work(reporter);
    });
  }

  cancel() {
    this.cancelled = true;
    commands.cancelJob(this.#id);
  }

  reset() {
    this.cancelled = false;
    this.failure = undefined;
    this.gates.clear();
    this.commands.clear();
  }

  #hear(progress: Progress) {
    if (progress.kind === "started") {
      this.#command = progress.command;
      this.commands.set(progress.command, { state: "running", output: "" });
    } else if (progress.kind === "output") {
      append(this.commands, this.#command, progress.text);
    } else if (progress.kind === "finished") {
      const output = this.commands.get(progress.command)?.output ?? "";
      this.commands.set(progress.command, { state: progress.passed ? "passed" : "failed", output });
    } else if (progress.kind === "gate") {
      const { event } = progress;
      if (event.kind === "started") this.gates.set(event.gate, { state: "running", output: "" });
      else if (event.kind === "output") append(this.gates, event.gate, event.text);
      else {
        const { result } = event;
        const output = this.gates.get(result.gate)?.output || result.outputTail;
        this.gates.set(result.gate, {
          state: result.status === "pass" ? "passed" : "failed",
          output,
          result,
        });
      }
    }
  }
}

function append(steps: Map<string, Step>, name: string, text: string) {
  const step = steps.get(name);
  if (step) steps.set(name, { ...step, output: (step.output + text).slice(-KEPT_CHARACTERS) });
}
