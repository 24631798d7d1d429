import { type Checkout, commands, type Overview, type Pipeline } from "$lib/backend";
import { LogCheck } from "./audit.svelte";
import { Job } from "./job.svelte";
import { Live } from "./live.svelte";

/** One checkout in the sidebar. It outlives its screens, and so do its jobs. */
export class Project {
  readonly root: string;
  readonly name: string;
  readonly worktree: boolean;
  /** When the person last left its Now screen. */
  lastLooked = $state<string | null>(null);
  #changes = $state(0);
  #jobs = new Map<string, Job>();

  #shown = $state(false);
  overview!: Live<Overview>;
  /** Only kept fresh while the project is shown, since it looks at every gate's inputs. */
  pipeline!: Live<Pipeline>;
  log!: LogCheck;
  /** Stops following the files. */
  readonly stop: () => void;

  constructor({ root, name, worktree, lastLooked }: Checkout) {
    this.root = root;
    this.name = name;
    this.worktree = worktree;
    this.lastLooked = lastLooked;
    this.stop = $effect.root(() => {
      this.overview = this.live(() => commands.overview(root));
      this.log = new LogCheck(this);
      this.pipeline = this.live(() => (this.#shown ? commands.pipeline(root) : undefined));
    });
  }

  /** An answer that is asked for again whenever the project's files change. Call it while a component starts. */
  live<T>(load: () => Promise<T> | undefined): Live<T> {
    return new Live(() => {
      void this.#changes;
      return load();
    });
  }

  /** An effect for as long as one of its screens is open. */
  show() {
    this.#shown = true;
    return () => {
      this.#shown = false;
    };
  }

  changed() {
    this.#changes += 1;
  }

  job(name: string): Job {
    const job = this.#jobs.get(name) ?? new Job();
    this.#jobs.set(name, job);
    return job;
  }
}
