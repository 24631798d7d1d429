<script lang="ts">
  import { Sparkles } from "@lucide/svelte";
  import { untrack } from "svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Section from "$components/shared/Section.svelte";
  import { commands } from "$lib/backend";
  import { router } from "$lib/state/router.svelte";
  import type { NowProps } from "./sections";

  let { project }: NowProps = $props();
  const suggestions = untrack(() => project.live(() => commands.suggestions(project.root)));
</script>

{#if suggestions.value?.length}
  <Section title="Suggested">
    <div class="card list">
      {#each suggestions.value.slice(0, 3) as { id, title } (id)}
        <button type="button" class="item" onclick={() => router.open(project.root, "ledger", "suggestions")}>
          <Sparkles size={14} /><span class="grow wrap"><Inline text={title} /></span>
        </button>
      {/each}
    </div>
  </Section>
{/if}
