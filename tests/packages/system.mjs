import { chmodSync } from "node:fs";
import { join } from "node:path";

/** A root folder of the test's own, into which the real dpkg installs with no special rights. */
export class System {
  #desktop;

  constructor(desktop) {
    this.#desktop = desktop;
    const { root } = desktop.project("system");
    const options = `--root='${root}' --log=/dev/null --force-not-root,depends,bad-path`;
    desktop.project("system").write({ "var/lib/dpkg/status": "" });
    // The updater calls `pkexec dpkg -i FILE`. In place of the password prompt, this one adds the options.
    const tools = desktop
      .project(".local/bin")
      .write({ pkexec: `#!/bin/sh\nshift\nexec dpkg ${options} "$@"\n` });
    chmodSync(join(tools.root, "pkexec"), 0o755);
  }

  path(path) {
    return join(this.#desktop.home, "system", path);
  }

  install(deb) {
    this.#desktop.run(join(this.#desktop.home, ".local/bin/pkexec"), ["dpkg", "-i", deb]);
  }
}
