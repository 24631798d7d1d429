import { Activity, Clock, History, Map as MapIcon, NotebookPen, Package, ShieldCheck } from "@lucide/svelte";
import type { Component } from "svelte";
import type { Icon } from "$components/shared/types";
import type { Project } from "$lib/state/project.svelte";
import Gates from "./gates/Gates.svelte";
import Ledger from "./ledger/Ledger.svelte";
import Loops from "./loops/Loops.svelte";
import Now from "./now/Now.svelte";
import Packets from "./packets/Packets.svelte";
import Plan from "./plan/Plan.svelte";
import Timeline from "./timeline/Timeline.svelte";

export interface ScreenProps {
  project: Project;
  /** The thing to open, such as a packet's id, when the screen was reached by a link. */
  subject?: string;
}

interface Screen {
  id: string;
  title: string;
  icon: Icon;
  view: Component<ScreenProps>;
}

/** A project's tabs, in order. Each also gets a number key and a place in the command palette. */
export const screens: Screen[] = [
  { id: "now", title: "Now", icon: Activity, view: Now },
  { id: "packets", title: "Packets", icon: Package, view: Packets },
  { id: "timeline", title: "Timeline", icon: History, view: Timeline },
  { id: "ledger", title: "Ledger", icon: NotebookPen, view: Ledger },
  { id: "loops", title: "Loops", icon: Clock, view: Loops },
  { id: "gates", title: "Gates", icon: ShieldCheck, view: Gates },
  { id: "plan", title: "Plan", icon: MapIcon, view: Plan },
];
