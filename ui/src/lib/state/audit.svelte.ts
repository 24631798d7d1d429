import { type Audit, commands } from "$lib/backend";
import type { Live } from "./live.svelte";
import type { Project } from "./project.svelte";
import { toasts } from "./toasts.svelte";

/** An audit reads the whole log, so the app rests this many times as long before the next. */
const REST = 20;

/** The last audit of one project. Projects that are not shown have one too, since it keeps the witness. */
export class LogCheck {
  readonly audit: Live<Audit>;
  /** Whether its dialog is open. */
  open = $state(false);
  #due = 0;
  #found = "";
  #wake?: () => void;

  constructor(project: Project) {
    this.audit = project.live(async () => {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        setTimeout(resolve, this.#due - performance.now());
      });
      const start = performance.now();
      const audit = await commands.audit(project.root);
      this.#due = performance.now() + (performance.now() - start) * REST;
      this.#follow(project, audit);
      return audit;
    });
  }

  /** An audit that finds something new may have rebuilt the index, and then every screen is out of date. */
  #follow(project: Project, { problems }: Audit) {
    const altered = problems.find(({ code }) => code === "index-altered");
    // The next audit will not find it again.
    if (altered)
      toasts.show({ tone: "bad", title: `${project.name}: ${altered.message}`, text: altered.hint });
    const found = problems.map(({ message }) => message).join();
    if (found !== this.#found) project.changed();
    this.#found = found;
  }

  /** Audits again without resting. */
  async now() {
    this.#due = 0;
    this.#wake?.();
    this.audit.reload();
    await this.audit.settled();
  }
}
