<script lang="ts">
  import { FastForward } from "@lucide/svelte";
  import Button from "$components/shared/Button.svelte";
  import Field from "$components/shared/Field.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Section from "$components/shared/Section.svelte";
  import Select from "$components/shared/Select.svelte";
  import Setting from "$components/shared/Setting.svelte";
  import { commands } from "$lib/backend";
  import { dateAndTime } from "$lib/format";
  import { key } from "$lib/state/key.svelte";
  import { Task } from "$lib/state/task.svelte";
  import { attempt } from "$lib/state/toasts.svelte";
  import type { ScreenProps } from "../screens";

  let { project }: ScreenProps = $props();
  let asking = $state(false);
  let upTo = $state("");
  let until = $state("7d");
  const task = new Task();

  const status = $derived(project.overview.value?.status);
  const ahead = $derived(
    status?.ladder.slice(status.ladder.findIndex(({ id }) => id === status.stage) + 1) ?? [],
  );
  const title = (stage: string) => status?.ladder.find(({ id }) => id === stage)?.title ?? stage;

  function ask() {
    upTo = (ahead.find(({ id }) => id === status?.target) ?? ahead[0])?.id ?? "";
    task.failure = undefined;
    asking = true;
  }

  async function sign() {
    if (!(await key.require())) return;
    await commands.signGrant(project.root, upTo, until);
    asking = false;
  }
</script>

{#if status}
  <Section title="Grants">
    {#snippet actions()}
      <Button look="quiet" icon={FastForward} disabled={ahead.length === 0} onclick={ask}>New grant</Button>
    {/snippet}
    <div class="card">
      {#each status.grants as grant (grant.id)}
        <Setting title="Up to {title(grant.upTo)}" text="Until {dateAndTime(grant.until)}">
          <Button onclick={() => attempt(() => commands.revokeGrant(project.root, grant.id))}>End</Button>
        </Setting>
      {:else}
        <Setting
          title="Every stage waits for you"
          text="A grant lets proven stages advance without a click, up to a stage and until a time that you choose."
        />
      {/each}
    </div>
  </Section>
{/if}

{#if asking}
  <Modal
    title="Let stages advance without a click"
    description="A stage reached this way is marked unreviewed until you have looked. A grant never covers weaker checks."
    onclose={() => (asking = false)}
    onsubmit={() => task.run(sign)}
  >
    <Field label="Up to">
      <Select options={ahead.map(({ id, title }) => ({ value: id, label: title }))} bind:value={upTo} />
    </Field>
    <Field label="Until" help="Such as friday, 3d or a date."><input bind:value={until}></Field>
    <Problem failure={task.failure} />
    {#snippet actions()}
      <Button type="submit" look="primary" busy={task.busy}>Sign the grant</Button>
    {/snippet}
  </Modal>
{/if}
