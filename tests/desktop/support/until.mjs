import { setTimeout as pause } from "node:timers/promises";

// Long enough for a busy machine. Nothing waits this long when it works.
export const PATIENCE = Number(process.env.SPRAG_TEST_PATIENCE ?? 60_000);

/** Tries until the attempt gives a truthy value without throwing, and returns that value. */
export async function until(expectation, attempt) {
  let cause;
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; ) {
    try {
      const value = await attempt();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await pause(25);
  }
  throw new Error(`Gave up waiting until ${expectation}`, { cause });
}
