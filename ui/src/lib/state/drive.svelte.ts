import { commands, type DriveNews, type Driving } from "$lib/backend";
import type { Live } from "./live.svelte";
import type { Project } from "./project.svelte";

/** A project's drive, whoever started it. Create it while a component starts. */
export class Drive {
  readonly record: Live<Driving>;
  news = $state.raw<DriveNews>();

  constructor(project: Project) {
    this.record = project.live(() => commands.driving(project.root));
    const turn = $derived(
      `${this.record.value?.running} ${this.record.value?.last?.stop && this.record.value.last.time}`,
    );
    $effect(() => {
      void turn;
      const left = new AbortController();
      this.#follow(project.root, left.signal);
      return () => left.abort();
    });
  }

  /** Rust holds each answer back until there is something new. */
  async #follow(root: string, left: AbortSignal) {
    let news: DriveNews | undefined;
    do {
      news = await commands.driveNews(root, news?.version ?? null);
      if (left.aborted) return;
      this.news = news;
    } while (news.running);
    // A drive that is killed changes no file.
    if (this.record.value?.running) this.record.reload();
  }
}
