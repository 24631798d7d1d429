import {
  AlarmClock,
  ArrowLeft,
  Folder,
  FolderOpen,
  Inbox,
  LayoutTemplate,
  Search,
  Settings,
  Signature,
  Sparkles,
  SunMoon,
} from "@lucide/svelte";
import type { Action } from "$lib/state/actions.svelte";
import { openDemo } from "$lib/state/demo.svelte";
import { overdueLoops, waitingRequests } from "$lib/state/inbox";
import { router } from "$lib/state/router.svelte";
import { attempt } from "$lib/state/toasts.svelte";
import { workspace } from "$lib/state/workspace.svelte";

/** The actions of every screen. The native menu names some of them by id. */
export function everywhere(openPalette: () => void): Action[] {
  const goTo = (page: "inbox" | "settings" | "templates") => () => router.go({ page });
  const pick = () => attempt(() => workspace.pick());
  return [
    ...waitingRequests(workspace.projects).map(({ project, item: request }) => ({
      id: `review:${project.root}:${request.id}`,
      title: request.title,
      detail: project.name,
      group: "Review",
      icon: Signature,
      run: () => router.go({ page: "review", root: project.root, request: request.id }),
    })),
    ...overdueLoops(workspace.projects).map(({ project, item: loop }) => ({
      id: `loop:${project.root}:${loop.id}`,
      title: loop.text,
      detail: project.name,
      group: "Overdue",
      icon: AlarmClock,
      run: () => router.open(project.root, "loops", loop.id),
    })),
    ...workspace.projects.map(({ root, name }, index) => ({
      id: `project:${root}`,
      title: name,
      detail: root,
      group: "Projects",
      icon: Folder,
      keys: index < 9 ? `Mod+${index + 1}` : undefined,
      run: () => router.open(root),
    })),
    { id: "inbox", title: "Inbox", group: "Sprag", icon: Inbox, keys: "Mod+0", run: goTo("inbox") },
    {
      id: "settings",
      title: "Settings",
      group: "Sprag",
      icon: Settings,
      keys: "Mod+,",
      run: goTo("settings"),
    },
    { id: "back", title: "Back", group: "Sprag", icon: ArrowLeft, keys: "Mod+[", run: () => router.back() },
    {
      id: "open-folder",
      title: "Open a folder…",
      group: "Sprag",
      icon: FolderOpen,
      keys: "Mod+O",
      run: pick,
    },
    {
      id: "templates",
      title: "Start from a template",
      group: "Sprag",
      icon: LayoutTemplate,
      run: goTo("templates"),
    },
    { id: "open-demo", title: "Open the demo project", group: "Sprag", icon: Sparkles, run: openDemo },
    {
      id: "palette",
      title: "Command palette",
      group: "Sprag",
      icon: Search,
      keys: "Mod+K",
      run: openPalette,
    },
    ...(["light", "dark", "system"] as const).map((theme) => ({
      id: `theme:${theme}`,
      title: `Use the ${theme} theme`,
      group: "Theme",
      icon: SunMoon,
      run: () => attempt(() => workspace.setTheme(theme)),
    })),
  ];
}
