import {
  CircleCheck,
  CirclePause,
  CircleStop,
  CircleX,
  Gauge,
  GitMerge,
  Hourglass,
  ShieldAlert,
  TriangleAlert,
} from "@lucide/svelte";
import type { Icon, Tone } from "$components/shared/types";
import type { StopReason } from "$lib/backend";

export const stops: Record<StopReason, { title: string; icon: Icon; tone: Tone }> = {
  "target-proven": { title: "The target is proven", icon: CircleCheck, tone: "good" },
  "no-more-work": { title: "Finished its work", icon: CircleCheck, tone: "good" },
  "packet-budget": { title: "Stopped at its packet budget", icon: Gauge, tone: "neutral" },
  "time-budget": { title: "Stopped at its time budget", icon: Gauge, tone: "neutral" },
  "cost-budget": { title: "Stopped at its cost budget", icon: Gauge, tone: "neutral" },
  paused: { title: "Paused", icon: CirclePause, tone: "neutral" },
  interrupted: { title: "Stopped", icon: CircleStop, tone: "neutral" },
  request: { title: "Stopped for your decision", icon: Hourglass, tone: "accent" },
  policy: { title: "Stopped by your policy", icon: Hourglass, tone: "accent" },
  "safety-floor": { title: "Stopped at a safety floor", icon: ShieldAlert, tone: "warn" },
  blocked: { title: "Stopped at a blocker", icon: TriangleAlert, tone: "warn" },
  "usage-limit": { title: "Stopped at a usage limit", icon: Gauge, tone: "warn" },
  conflict: { title: "Stopped at a conflict", icon: GitMerge, tone: "warn" },
  "tool-error": { title: "A tool could not run", icon: TriangleAlert, tone: "warn" },
  "no-progress": { title: "Stopped for lack of progress", icon: CircleX, tone: "bad" },
  "agent-failed": { title: "The agent failed", icon: CircleX, tone: "bad" },
};
