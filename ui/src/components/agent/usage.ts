import type { AgentUsage } from "$lib/backend";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const dollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

export function total(parts: (AgentUsage | undefined)[]): AgentUsage {
  const known = parts.filter((part) => part !== undefined);
  const sum = (name: keyof AgentUsage) => known.reduce((all, part) => all + (part[name] ?? 0), 0);
  const cost = known.some((part) => part.cost !== null) ? sum("cost") : null;
  return { input: sum("input"), cached: sum("cached"), output: sum("output"), cost };
}

/** Empty where the agent has reported nothing. */
export function inBrief({ input, cached, output, cost }: AgentUsage): string {
  const tokens = input + cached + output;
  return [tokens && `${compact.format(tokens)} tokens`, cost !== null && dollars.format(cost)]
    .filter(Boolean)
    .join(" · ");
}

export const detail = ({ input, cached, output }: AgentUsage) =>
  `${input.toLocaleString()} in, ${cached.toLocaleString()} from the cache, ${output.toLocaleString()} out`;
