export type Route =
  | { page: "welcome" }
  | { page: "set-up"; folder: string }
  /** `folder` is the project, or becomes it. */
  | { page: "import"; folder: string; source: string }
  /** For a new track of the project at `root`, for `folder`, or with neither for a new project. */
  | { page: "templates"; root?: string; folder?: string }
  | { page: "inbox" }
  | { page: "settings" }
  /** `subject` is the thing to open on that screen, such as a packet's id. */
  | { page: "project"; root: string; screen: string; subject?: string }
  | { page: "review"; root: string; request: string };

class Router {
  route = $state.raw<Route>({ page: "inbox" });
  #behind: Route[] = [];

  go(route: Route) {
    if (JSON.stringify(route) === JSON.stringify(this.route)) return;
    this.#behind = [...this.#behind.slice(-50), this.route];
    this.route = route;
  }

  /** Goes somewhere, leaving no way back to here. */
  replace(route: Route) {
    this.route = route;
  }

  back() {
    this.route = this.#behind.pop() ?? { page: "inbox" };
  }

  open(root: string, screen = "now", subject?: string) {
    this.go({ page: "project", root, screen, subject });
  }

  /** The project on screen, if one is. */
  get root(): string | undefined {
    return "root" in this.route ? this.route.root : undefined;
  }
}

export const router = new Router();
