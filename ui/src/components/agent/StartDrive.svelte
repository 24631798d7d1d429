<!-- @component Asks which agent is to work, and within what limits. -->
<script lang="ts">
  import { untrack } from "svelte";
  import Button from "$components/shared/Button.svelte";
  import Choice from "$components/shared/Choice.svelte";
  import Field from "$components/shared/Field.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Notice from "$components/shared/Notice.svelte";
  import Select from "$components/shared/Select.svelte";
  import type { DriveChoices, DriveOffer } from "$lib/backend";

  interface Props {
    offer: DriveOffer;
    /** What was chosen the last time. */
    earlier?: DriveChoices;
    onstart: (choices: DriveChoices) => void;
    onclose: () => void;
  }

  let { offer, earlier, onstart, onclose }: Props = $props();

  const [PROFILES, COMMAND] = ["*profiles", "*command"];
  const CHECKS = [
    { value: "on", label: "On" },
    { value: "off", label: "Off" },
  ] as const;
  const options = $derived([
    ...(offer.profiles.length > 1 ? [{ value: PROFILES, label: "The project's profiles, by risk" }] : []),
    ...offer.profiles.map((name) => ({ value: name, label: `Profile: ${name}` })),
    ...offer.agents
      .filter(({ agent, program }) => program && !offer.profiles.includes(agent))
      .toSorted((a, b) => Number(b.installed) - Number(a.installed))
      .map(({ agent, title }) => ({ value: agent, label: title })),
    { value: COMMAND, label: "Another command" },
  ]);
  const choices = $state(untrack(() => ({ ...(earlier ?? offer.defaults), unrestricted: false })));
  let chosen = $state(
    untrack(() => (earlier?.command ? COMMAND : (earlier?.agent ?? options[0]?.value ?? COMMAND))),
  );

  function start() {
    const agent = chosen === PROFILES || chosen === COMMAND ? null : chosen;
    onstart({ ...choices, agent, command: chosen === COMMAND ? choices.command : null });
  }
</script>

<Modal
  title="Start an agent"
  description="Each packet gets a fresh agent, and Sprag proves the work itself. It stops when it needs you, or at the first limit."
  {onclose}
  onsubmit={start}
>
  <Field
    label="Agent"
    help={options.length > 1 ? undefined : "Claude Code, Codex, Gemini CLI and Cursor were not found."}
  >
    <Select {options} bind:value={chosen} />
  </Field>
  {#if chosen === COMMAND}
    <Field
      label="Command"
      help="It runs in the project's folder, and gets the briefing on its standard input."
    >
      <input required spellcheck="false" bind:value={choices.command}>
    </Field>
  {/if}
  <div class="limits">
    <Field label="Packet limit">
      <input required type="number" min="1" max="100000" bind:value={choices.maxPackets}>
    </Field>
    <Field label="Time limit">
      <input
        required
        pattern="(\d+(\.\d+)? ?(h|m|s) ?)+"
        title="Such as 8h or 1h30m"
        bind:value={choices.maxTime}
      >
    </Field>
    <Field label="Cost limit, $">
      <input required type="number" min="0.01" step="any" bind:value={choices.maxCost}>
    </Field>
    <Field label="Side by side">
      <input required type="number" min="1" max="32" bind:value={choices.jobs}>
    </Field>
  </div>
  {#if (choices.jobs ?? 1) > 1}
    <p class="meta">
      Each packet gets a git worktree, and is committed to your branch once it is proven there.
    </p>
  {/if}
  {#if chosen !== COMMAND}
    <div class="row">
      <strong class="grow">Its permission checks</strong>
      <Choice
        label="Its permission checks"
        options={CHECKS}
        bind:value={
          () => (choices.unrestricted ? "off" : "on"),
          (checks) => (choices.unrestricted = checks === "off")
        }
      />
    </div>
    {#if choices.unrestricted}
      <Notice
        tone="warn"
        title="It could run any command as you, unasked"
        text="Use this only on a machine or in a container that you can spare."
      />
    {/if}
  {/if}
  {#snippet actions()}
    <Button type="submit" look="primary">Start</Button>
  {/snippet}
</Modal>

<style>
  .limits {
    display: grid;
    grid-template-columns: repeat(4, 1fr);
    gap: 10px;
  }
</style>
