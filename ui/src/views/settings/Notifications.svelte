<script lang="ts">
  import { BellRing } from "@lucide/svelte";
  import Button from "$components/shared/Button.svelte";
  import Field from "$components/shared/Field.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Section from "$components/shared/Section.svelte";
  import Select from "$components/shared/Select.svelte";
  import Setting from "$components/shared/Setting.svelte";
  import Switch from "$components/shared/Switch.svelte";
  import { type AlertSettings, commands } from "$lib/backend";
  import { Live } from "$lib/state/live.svelte";
  import { Task } from "$lib/state/task.svelte";
  import { attempt, toasts } from "$lib/state/toasts.svelte";

  const alerting = new Live(() => commands.alerting());
  const task = new Task();
  const hourly = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
  const hours = Array.from({ length: 24 }, (_, hour) => ({
    value: String(hour),
    label: hourly.format(new Date(2000, 0, 1, hour)),
  }));
  let saving = Promise.resolve();

  function set(change: Partial<AlertSettings>) {
    if (!alerting.value) return;
    const settings = { ...alerting.value.settings, ...change };
    alerting.value = { ...alerting.value, settings };
    saving = saving.then(() => attempt(() => commands.setAlerts(settings)));
  }

  const startAtLogin = (wanted: boolean) =>
    attempt(() => commands.setStartAtLogin(wanted).finally(() => alerting.reload()));

  async function test() {
    await saving;
    await commands.testAlert();
    toasts.show({ tone: "good", title: "The test was sent" });
  }
</script>

{#if alerting.value}
  {@const { settings, startsAtLogin, hasTray } = alerting.value}
  {@const quiet = settings.quietHours}
  <Section title="Notifications">
    {#snippet actions()}
      <Button look="quiet" icon={BellRing} busy={task.busy} onclick={() => task.run(test)}
        >Send a test</Button
      >
    {/snippet}
    <div class="card">
      <Setting
        title="Tell me what needs me"
        text="When a request arrives or a loop falls due, and again once a day."
      >
        <Switch
          label="Tell me what needs me"
          bind:checked={() => settings.notify, (notify) => set({ notify })}
        />
      </Setting>
      <Setting title="Quiet hours" text="Alerts wait until they end.">
        {#if quiet}
          <Select
            label="Quiet from"
            options={hours}
            bind:value={
              () => String(quiet.from),
              (hour) => set({ quietHours: { ...quiet, from: Number(hour) } })
            }
          />
          <span class="meta">to</span>
          <Select
            label="Quiet until"
            options={hours}
            bind:value={
              () => String(quiet.until),
              (hour) => set({ quietHours: { ...quiet, until: Number(hour) } })
            }
          />
        {/if}
        <Switch
          label="Quiet hours"
          bind:checked={
            () => Boolean(quiet),
            (wanted) => set({ quietHours: wanted ? { from: 22, until: 7 } : null })
          }
        />
      </Setting>
      <Setting
        title="Stay in the tray"
        text={hasTray
          ? "Closing the window leaves Sprag keeping watch."
          : "This desktop has no tray, so closing the window quits Sprag."}
      >
        <Switch
          label="Stay in the tray"
          bind:checked={() => settings.stayInTray, (stayInTray) => set({ stayInTray })}
        />
      </Setting>
      <Setting title="Start at login">
        <Switch label="Start at login" bind:checked={() => startsAtLogin, startAtLogin} />
      </Setting>
      <div class="item">
        <div class="grow">
          <Field
            label="Command to run on each alert"
            help="For when you are away. It gets SPRAG_ALERT_TITLE and SPRAG_ALERT_BODY, and JSON on its input."
          >
            <input
              value={settings.command}
              placeholder="Optional"
              spellcheck="false"
              onchange={({ currentTarget }) => set({ command: currentTarget.value })}
            >
          </Field>
        </div>
      </div>
    </div>
    <Problem failure={task.failure} />
  </Section>
{/if}
