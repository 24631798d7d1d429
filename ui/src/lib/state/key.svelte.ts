import { commands, type Failure, type SigningKey, toFailure } from "$lib/backend";

export type KeyQuestion = "unlock" | "create" | "import";

/** What the page may know of the person's signing key. The key itself never leaves Rust. */
class Key {
  /** Null until the person has made one. */
  status = $state.raw<SigningKey | null>();
  failure = $state.raw<Failure>();
  /** The dialog that is open. */
  asking = $state<KeyQuestion>();
  #answer?: (unlocked: boolean) => void;

  async reload() {
    try {
      this.status = await commands.signingKey();
      this.failure = undefined;
    } catch (error) {
      this.status = null;
      this.failure = toFailure(error);
    }
  }

  /** Call before anything that signs. It asks for what is missing, and gives false if the person declines. */
  async require(): Promise<boolean> {
    await this.reload();
    return this.status?.unlocked || this.ask(this.status ? "unlock" : "create");
  }

  ask(question: KeyQuestion): Promise<boolean> {
    this.#answer?.(false);
    this.asking = question;
    return new Promise((resolve) => {
      this.#answer = resolve;
    });
  }

  async close(unlocked: boolean) {
    await this.reload();
    this.asking = undefined;
    this.#answer?.(unlocked);
  }

  async lock() {
    await commands.lockKey();
    await this.reload();
  }
}

export const key = new Key();
