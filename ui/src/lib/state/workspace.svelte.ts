import { commands, events, type Theme, until } from "$lib/backend";
import { Project } from "./project.svelte";
import { router } from "./router.svelte";
import { attempt } from "./toasts.svelte";

/** Files that cannot be read count too, so that the person is told why. */
const holdsOtherWork = (folder: string) =>
  commands.previewImport(folder, false).then(
    (found) => found.length > 0,
    () => true,
  );

/** The projects that the person works with. */
class Workspace {
  projects = $state.raw<Project[]>([]);
  theme = $state<Theme>("system");
  loaded = $state(false);
  #reloading: Promise<unknown> = Promise.resolve();

  find(root: string | undefined): Project | undefined {
    return this.projects.find((project) => project.root === root);
  }

  /** Follows the files, and the folders that a command line names, until the result is called. */
  follow(): () => void {
    const changes = events.projectChanged.listen(({ payload }) => {
      this.find(payload)?.changed();
      this.reload();
    });
    const folders = events.foldersNamed.listen(() => this.#openNamed());
    Promise.all([changes, folders]).then(async () => {
      await this.reload();
      const only = this.projects.length === 1 && this.projects[0];
      router.replace(only ? { page: "project", root: only.root, screen: "now" } : this.home);
      await this.#openNamed();
      this.loaded = true;
    });
    return () => [changes, folders].map((listening) => until(listening)());
  }

  get home() {
    return { page: this.projects.length ? "inbox" : "welcome" } as const;
  }

  /** One after the other, so that an older answer never overwrites a newer one. */
  reload(): Promise<unknown> {
    this.#reloading = this.#reloading.then(() => attempt(() => this.#load()));
    return this.#reloading;
  }

  /** Shows a folder's project, or what setting one up there would write. */
  async open(path: string) {
    const { folder, isProject } = await commands.openFolder(path);
    await this.reload();
    if (isProject) router.open(folder);
    else if (await holdsOtherWork(folder)) router.go({ page: "import", folder, source: folder });
    else router.go({ page: "set-up", folder });
  }

  async pick() {
    const folder = await commands.pickFolder();
    if (folder) await this.open(folder);
    return folder;
  }

  async forget(project: Project) {
    await commands.forgetProject(project.root);
    await this.reload();
  }

  async setTheme(theme: Theme) {
    this.theme = theme;
    await commands.setTheme(theme);
    await this.reload();
  }

  async #openNamed() {
    for (const folder of await commands.takeFolders()) await attempt(() => this.open(folder));
  }

  async #load() {
    const { checkouts, theme } = await commands.workspace();
    this.theme = theme;
    const before = this.projects;
    this.projects = checkouts.map((checkout) => this.find(checkout.root) ?? new Project(checkout));
    for (const gone of before.filter((project) => !this.projects.includes(project))) {
      gone.stop();
      if (router.root === gone.root) router.replace(this.home);
    }
  }
}

export const workspace = new Workspace();
