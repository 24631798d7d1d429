import { type Failure, toFailure } from "$lib/backend";

/** Something that the person asked for, with what its button and its error message need. */
export class Task {
  busy = $state(false);
  failure = $state.raw<Failure>();

  async run(work: () => Promise<unknown>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.failure = undefined;
    try {
      await work();
    } catch (error) {
      this.failure = toFailure(error);
    }
    this.busy = false;
  }
}
