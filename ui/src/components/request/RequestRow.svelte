<script lang="ts" module>
  import {
    ChevronsUp,
    FastForward,
    Hand,
    KeyRound,
    Pause,
    PenLine,
    ScrollText,
    ShieldAlert,
    Signature,
  } from "@lucide/svelte";
  import type { Icon, Tone } from "$components/shared/types";

  const looks: Partial<Record<string, [Icon, Tone]>> = {
    advance: [ChevronsUp, "accent"],
    "review-stage": [ChevronsUp, "accent"],
    "set-stage": [PenLine, "warn"],
    grant: [FastForward, "accent"],
    waiver: [ShieldAlert, "warn"],
    "change-rules": [ScrollText, "warn"],
    "change-policy": [ScrollText, "warn"],
    "go-on": [Pause, "accent"],
    permit: [Hand, "warn"],
    enrol: [KeyRound, "warn"],
    "remove-approver": [KeyRound, "warn"],
  };
</script>

<script lang="ts">
  import type { RequestView } from "$lib/backend";
  import type { Project } from "$lib/state/project.svelte";
  import { router } from "$lib/state/router.svelte";
  import WaitingRow from "./WaitingRow.svelte";

  let {
    project,
    request,
    named = false,
  }: { project: Project; request: RequestView; named?: boolean } = $props();

  const [icon, tone] = $derived<[Icon, Tone]>(looks[request.kind] ?? [Signature, "accent"]);
</script>

<WaitingRow
  {icon}
  {tone}
  title={request.title}
  text={request.summary}
  place={named ? project.name : undefined}
  time={request.filed}
  verb="Review"
  primary={request.holdsWork}
  onclick={() => router.go({ page: "review", root: project.root, request: request.id })}
/>
