import { toFailure } from "$lib/backend";
import { sentence } from "$lib/format";

export interface Toast {
  tone: "good" | "bad";
  title: string;
  text?: string;
}

class Toasts {
  shown = $state.raw<Toast[]>([]);

  /** Good news leaves by itself; a failure stays until it is dismissed. */
  show(toast: Toast) {
    this.shown = [...this.shown.filter(({ title }) => title !== toast.title).slice(-2), toast];
    if (toast.tone === "good") setTimeout(() => this.dismiss(toast), 4000);
  }

  dismiss(toast: Toast) {
    this.shown = this.shown.filter((other) => other !== toast);
  }
}

export const toasts = new Toasts();

/** Does something that has no place of its own on screen to show a failure. */
export async function attempt(work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const { message, hint } = toFailure(error);
    toasts.show({ tone: "bad", title: sentence(message), text: sentence(hint) });
  }
}
