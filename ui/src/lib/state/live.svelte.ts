import { tick } from "svelte";
import { type Failure, toFailure } from "$lib/backend";

/**
 * An answer from Rust that keeps itself fresh: it is asked again whenever state that `load` read
 * before its first `await` changes. The old answer stays on screen meanwhile, and a burst of changes
 * costs one more question, not one each. Create it while a component starts.
 */
export class Live<T> {
  value = $state.raw<T>();
  failure = $state.raw<Failure>();
  #round = $state(0);
  #asking?: Promise<void>;
  #outdated = false;

  constructor(load: () => Promise<T> | undefined) {
    $effect(() => {
      void this.#round;
      if (this.#asking) this.#outdated = true;
      else this.#asking = this.#ask(load);
    });
  }

  reload() {
    this.#round += 1;
  }

  /** Resolves when the changes made so far are in `value`. */
  async settled() {
    for (let round = 0; round < 2; round++) {
      await tick();
      await this.#asking;
    }
  }

  async #ask(load: () => Promise<T> | undefined) {
    this.#outdated = false;
    try {
      this.value = (await load()) ?? this.value;
      this.failure = undefined;
    } catch (error) {
      this.failure = toFailure(error);
    }
    this.#asking = undefined;
    if (this.#outdated) this.reload();
  }
}
