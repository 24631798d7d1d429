<script lang="ts">
  import { CircleAlert, Inbox } from "@lucide/svelte";
  import OverdueRow from "$components/request/OverdueRow.svelte";
  import RequestRow from "$components/request/RequestRow.svelte";
  import WaitingRow from "$components/request/WaitingRow.svelte";
  import Button from "$components/shared/Button.svelte";
  import Empty from "$components/shared/Empty.svelte";
  import Page from "$components/shared/Page.svelte";
  import Section from "$components/shared/Section.svelte";
  import Skeleton from "$components/shared/Skeleton.svelte";
  import TopBar from "$components/shell/TopBar.svelte";
  import { arrows } from "$lib/arrows";
  import { plural } from "$lib/format";
  import { overdueLoops, waitingRequests } from "$lib/state/inbox";
  import { router } from "$lib/state/router.svelte";
  import { workspace } from "$lib/state/workspace.svelte";

  const { projects } = $derived(workspace);
  const requests = $derived(waitingRequests(projects));
  const overdue = $derived(overdueLoops(projects));
  const unreadable = $derived(projects.filter(({ overview }) => overview.failure));
  const groups = $derived([
    { title: "An agent is waiting", rows: requests.filter(({ item }) => item.holdsWork) },
    { title: "When you have a moment", rows: requests.filter(({ item }) => !item.holdsWork) },
  ]);
</script>

<TopBar title="Inbox" />
{#if requests.length + overdue.length + unreadable.length > 0}
  <Page narrow>
    <div class="stack" style:--gap="22px" {@attach arrows}>
      {#each groups.filter(({ rows }) => rows.length > 0) as { title, rows } (title)}
        <Section {title}>
          <div class="card">
            {#each rows as { project, item } (item.id)}
              <RequestRow {project} request={item} named />
            {/each}
          </div>
        </Section>
      {/each}
      {#if overdue.length > 0}
        <Section title="Overdue">
          <div class="card">
            {#each overdue as { project, item } (item.id)}
              <OverdueRow {project} loop={item} named />
            {/each}
          </div>
        </Section>
      {/if}
      {#if unreadable.length > 0}
        <Section title="Cannot be read">
          <div class="card">
            {#each unreadable as { root, name, overview } (root)}
              <WaitingRow
                icon={CircleAlert}
                tone="bad"
                title={name}
                text={overview.failure?.message ?? ""}
                verb="Open"
                onclick={() => router.open(root)}
              />
            {/each}
          </div>
        </Section>
      {/if}
    </div>
  </Page>
{:else if projects.some(({ overview }) => !overview.value)}
  <Skeleton label="Reading your projects" />
{:else if projects.length > 0}
  <Empty
    icon={Inbox}
    tone="good"
    title="Nothing needs you"
    text="Sprag is following {plural(
      projects.length,
      "project",
    )}. Requests and overdue loops appear here as they come."
  />
{:else}
  <Empty icon={Inbox} title="No projects yet" text="Requests from all your projects will gather here.">
    <Button look="primary" onclick={() => router.go({ page: "welcome" })}>Add a project</Button>
  </Empty>
{/if}
