import {
  Ban,
  Fence,
  FlaskConical,
  GitFork,
  Lightbulb,
  MessageSquareWarning,
  Repeat,
  Snail,
} from "@lucide/svelte";
import type { Icon, Tone } from "$components/shared/types";
import type { HypothesisState, NoteKind } from "$lib/backend";

export const kinds: Record<NoteKind, { label: string; icon: Icon; help: string }> = {
  decision: { label: "Decision", icon: GitFork, help: "What was chosen, and why." },
  finding: { label: "Finding", icon: Lightbulb, help: "What turned out to be so." },
  "anti-pattern": { label: "Anti-pattern", icon: Ban, help: "What was tried and must not be again." },
  hypothesis: { label: "Hypothesis", icon: FlaskConical, help: "A possible cause, to be tested." },
  constraint: { label: "Constraint", icon: Fence, help: "A limit that the work must keep to." },
  pattern: { label: "Pattern", icon: Repeat, help: "A way of working that is worth repeating." },
  friction: { label: "Friction", icon: Snail, help: "What slowed the work down." },
  correction: { label: "Correction", icon: MessageSquareWarning, help: "What you had to put right." },
};

export const kindOptions = Object.entries(kinds).map(([value, { label }]) => ({
  value: value as NoteKind,
  label,
}));

export const stateTones: Record<HypothesisState, Tone> = {
  open: "neutral",
  suspect: "warn",
  confirmed: "accent",
  excluded: "good",
};
