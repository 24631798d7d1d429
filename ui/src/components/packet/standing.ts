import {
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleMinus,
  Import,
  OctagonPause,
} from "@lucide/svelte";
import type { PacketCard, Tally } from "$lib/backend";

const standings = {
  waiting: { icon: CircleDashed, tone: "neutral", label: "Waiting" },
  ready: { icon: Circle, tone: "accent", label: "Ready" },
  open: { icon: CircleDot, tone: "accent", label: "Open" },
  blocked: { icon: OctagonPause, tone: "warn", label: "Blocked" },
  done: { icon: CircleCheck, tone: "good", label: "Done" },
  imported: { icon: Import, tone: "neutral", label: "Imported as done" },
  dropped: { icon: CircleMinus, tone: "neutral", label: "Dropped" },
} as const;

/** How a packet's state is shown. Each has its own shape as well as its colour. */
export function standing({ state, ready, imported }: Pick<PacketCard, "state" | "ready" | "imported">) {
  if (state === "planned") return standings[ready ? "ready" : "waiting"];
  return standings[imported ? "imported" : state];
}

export const unfinished = ({ planned, open, blocked }: Tally) => planned + open + blocked;
export const total = (tally: Tally) => tally.done + unfinished(tally);
export const progress = (tally: Tally) =>
  `${tally.done.toLocaleString()} of ${total(tally).toLocaleString()} done`;
