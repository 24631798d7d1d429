import {
  Ban,
  CircleCheck,
  FileLock,
  Gauge,
  Hand,
  OctagonX,
  Quote,
  ScanEye,
  ScrollText,
  Undo2,
} from "@lucide/svelte";
import type { Icon } from "$components/shared/types";
import type { PolicyMode, RuleKind, RuleTier } from "$lib/backend";

interface KindWords {
  icon: Icon;
  label: string;
  /** What the rule's text is called in the form, and an example of it. */
  field: string;
  example: string;
  /** What its detail is called. */
  detail?: string;
}

export const kinds: Record<RuleKind, KindWords> = {
  guidance: { icon: ScrollText, label: "Guidance", field: "Rule", example: "Never log card numbers" },
  banned: { icon: Ban, label: "Banned phrase", field: "Phrase", example: "guaranteed income" },
  fixed: { icon: Quote, label: "Fixed phrase", field: "Phrase", example: "within 30 days" },
  stop: { icon: OctagonX, label: "Stop condition", field: "Stop if", example: "a migration would lose rows" },
  ask: { icon: Hand, label: "Ask first", field: "Command or action", example: "git push" },
  careful: {
    icon: Undo2,
    label: "Allowed, with a way back",
    field: "Command or action",
    example: "npm run migrate",
    detail: "The way back",
  },
  allow: { icon: CircleCheck, label: "Allowed unasked", field: "Command or action", example: "git commit" },
  reviewer: {
    icon: ScanEye,
    label: "Reviewer",
    field: "Role",
    example: "security",
    detail: "What it looks for",
  },
  standards: { icon: FileLock, label: "Standards file", field: "File", example: "STANDARDS.md" },
  measure: { icon: Gauge, label: "Measurement", field: "Name", example: "coverage" },
};

export const tiers: Record<RuleTier, string> = {
  "non-negotiable": "Non-negotiable",
  scope: "Scope",
  technical: "Technical",
  style: "Style",
};

export const modes: Record<PolicyMode, string> = {
  "step-by-step": "Step by step",
  hybrid: "Hybrid",
  "run-to-completion": "Run to completion",
};

/** A table of labels as the options of a `Select` or a `Choice`. */
export const options = <T extends string>(labels: Record<T, string>) =>
  (Object.entries(labels) as [T, string][]).map(([value, label]) => ({ value, label }));

/** Globs, as people type several into one field. Commas inside braces belong to their glob. */
export const globs = (typed: string) =>
  (typed.match(/(\{[^}]*\}|[^,])+/g) ?? []).flatMap((it) => it.trim() || []);
