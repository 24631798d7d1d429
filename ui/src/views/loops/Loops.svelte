<script lang="ts">
  import { Clock, Plus, RefreshCw } from "@lucide/svelte";
  import { untrack } from "svelte";
  import Button from "$components/shared/Button.svelte";
  import Empty from "$components/shared/Empty.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import Page from "$components/shared/Page.svelte";
  import Section from "$components/shared/Section.svelte";
  import { commands, type Loop } from "$lib/backend";
  import { offer } from "$lib/state/actions.svelte";
  import { clock } from "$lib/state/clock.svelte";
  import type { ScreenProps } from "../screens";
  import LoopForm from "./LoopForm.svelte";
  import LoopRow from "./LoopRow.svelte";

  let { project, subject }: ScreenProps = $props();

  const PAGE = 100;
  let adding = $state<"loop" | "cycle">();
  let shown = $state(PAGE);
  const loops = untrack(() => project.live(() => commands.loops(project.root)));
  const groups = $derived.by(() => {
    const { open = [], closed = [] } = loops.value ?? {};
    const isLate = ({ due }: Loop) => Date.parse(due) < Math.max(clock.now, Date.now());
    const ahead = open.filter((loop) => !isLate(loop));
    return [
      { title: "Overdue", rows: open.filter(isLate) },
      { title: "Waiting", rows: ahead.filter(({ cycle }) => !cycle) },
      { title: "Cycles", rows: ahead.filter(({ cycle }) => cycle) },
      { title: "Closed lately", rows: closed },
    ].filter(({ rows }) => rows.length > 0);
  });

  const group = "This screen";
  offer(() => [
    { id: "open-loop", title: "Open a loop", group, icon: Plus, keys: "N", run: () => (adding = "loop") },
    { id: "add-cycle", title: "Add a cycle", group, icon: RefreshCw, run: () => (adding = "cycle") },
  ]);
</script>

{#snippet buttons()}
  <Button icon={RefreshCw} onclick={() => (adding = "cycle")}>Add a cycle</Button>
  <Button look="primary" icon={Plus} onclick={() => (adding = "loop")}>Open a loop</Button>
{/snippet}

<Loaded source={loops}>
  {#snippet children()}
    {#if groups.length === 0}
      <Empty
        icon={Clock}
        title="Nothing is waiting on anyone"
        text="A loop is something that you wait for, with a date. A cycle is work that comes round again."
      >
        {@render buttons()}
      </Empty>
    {:else}
      <Page>
        {#each groups as { title, rows }, index (title)}
          <Section {title} actions={index === 0 ? buttons : undefined}>
            <div class="card">
              {#each rows.slice(0, shown) as loop (loop.id)}
                <LoopRow {project} {loop} chosen={loop.id === subject} />
              {/each}
              {#if rows.length > shown}
                <button type="button" class="item soft" onclick={() => (shown += PAGE)}>Show more</button>
              {/if}
            </div>
          </Section>
        {/each}
      </Page>
    {/if}
  {/snippet}
</Loaded>

{#if adding}
  <LoopForm {project} cycle={adding === "cycle"} onclose={() => (adding = undefined)} />
{/if}
