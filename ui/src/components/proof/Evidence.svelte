<!-- @component A recorded run: its command, the end of its output, and what it ran on. -->
<script lang="ts" module>
  import { testCounts } from "$components/gate/result";
  import type { Evidence } from "$lib/backend";
  import { duration, place } from "$lib/format";

  /** A few words for the end of a row. */
  export function brief({ outcome, cause, tests, durationMs, exitCode }: Evidence): string {
    if (outcome === "no-tests") return "Ran no test";
    if (outcome === "cannot-fail") return "Cannot fail";
    if (outcome === "failed") return place(cause?.file, cause?.line) ?? `Exit code ${exitCode ?? "unknown"}`;
    return [tests && testCounts(tests), duration(durationMs)].filter(Boolean).join(" · ");
  }
</script>

<script lang="ts">
  import Ago from "$components/shared/Ago.svelte";
  import Output from "$components/shared/Output.svelte";
  import Source from "./Source.svelte";

  let { evidence, command }: { evidence: Evidence; command?: string | null } = $props();
</script>

<Output {command} text={evidence.tail || "It printed nothing."} follow />
<div class="row meta">
  <Source by="machine" />
  <span class="grow clip">
    Exit code {evidence.exitCode ?? "unknown"} · on content <code>{evidence.digest.slice(0, 10)}</code>
  </span>
  <Ago time={evidence.time} />
</div>
