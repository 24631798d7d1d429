import { commands, type Installation, type NewRelease } from "$lib/backend";

const DAY = 24 * 60 * 60 * 1000;

/** This copy of the app, and the release that could replace it. */
class Updates {
  installation = $state.raw<Installation>();
  /** Null when this is the newest version; undefined until that has been asked. */
  release = $state.raw<NewRelease | null>();
  /** Whether the release's notes are open. */
  reading = $state(false);

  /** Checks now and once a day, if the person allows it, until the result is called. */
  follow(): () => void {
    const quietly = async () => {
      this.installation = await commands.installation();
      // Being offline is no news. A check that the person asks for shows its failure.
      if (this.installation.checksQuietly && !this.installation.obstacle) await this.check().catch(() => {});
    };
    quietly();
    const timer = setInterval(quietly, DAY);
    return () => clearInterval(timer);
  }

  async check() {
    this.release = await commands.checkForUpdate();
  }

  async allowChecks(wanted: boolean) {
    await commands.setUpdateChecks(wanted);
    this.installation = await commands.installation();
  }
}

export const updates = new Updates();
