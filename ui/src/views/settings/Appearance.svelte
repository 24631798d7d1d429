<script lang="ts">
  import { Monitor, Moon, Sun } from "@lucide/svelte";
  import Choice from "$components/shared/Choice.svelte";
  import Section from "$components/shared/Section.svelte";
  import Setting from "$components/shared/Setting.svelte";
  import { attempt } from "$lib/state/toasts.svelte";
  import { workspace } from "$lib/state/workspace.svelte";

  const options = [
    { value: "system", label: "System", icon: Monitor },
    { value: "light", label: "Light", icon: Sun },
    { value: "dark", label: "Dark", icon: Moon },
  ] as const;
</script>

<Section title="Appearance">
  <div class="card">
    <Setting title="Theme">
      <Choice
        label="Theme"
        {options}
        bind:value={() => workspace.theme, (theme) => attempt(() => workspace.setTheme(theme))}
      />
    </Setting>
  </div>
</Section>
