<!-- @component The state of a proof or a run. Each has its own shape as well as its colour. -->
<script lang="ts" module>
  import {
    CircleCheck,
    CircleDashed,
    CircleDotDashed,
    CircleMinus,
    CircleX,
    History,
    LoaderCircle,
    TriangleAlert,
  } from "@lucide/svelte";

  const looks = {
    proven: { icon: CircleCheck, tone: "good", label: "Proven" },
    passed: { icon: CircleCheck, tone: "good", label: "Passed" },
    stale: { icon: History, tone: "warn", label: "Stale: files have changed since" },
    missing: { icon: CircleDashed, tone: "neutral", label: "Not run yet" },
    claimed: { icon: CircleDotDashed, tone: "accent", label: "Claimed by the agent, not proven" },
    failed: { icon: CircleX, tone: "bad", label: "Failed" },
    broken: { icon: TriangleAlert, tone: "warn", label: "Could not run" },
    skipped: { icon: CircleMinus, tone: "neutral", label: "Skipped" },
    running: { icon: LoaderCircle, tone: "accent", label: "Running" },
  } as const;

  export type MarkState = keyof typeof looks;
</script>

<script lang="ts">
  let { state, size = 16 }: { state: MarkState; size?: number } = $props();

  const look = $derived(looks[state]);
</script>

<span role="img" aria-label={look.label} title={look.label} data-tone={look.tone}>
  <look.icon {size} class={state === "running" ? "spin" : undefined} />
</span>

<style>
  span {
    display: flex;
    flex: none;
    color: var(--tone);
  }
</style>
