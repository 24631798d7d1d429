<script lang="ts">
  import { KeyRound, Lock, LockOpen } from "@lucide/svelte";
  import Button from "$components/shared/Button.svelte";
  import Copy from "$components/shared/Copy.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import Section from "$components/shared/Section.svelte";
  import Setting from "$components/shared/Setting.svelte";
  import { key } from "$lib/state/key.svelte";
  import { attempt } from "$lib/state/toasts.svelte";

  const { status } = $derived(key);
</script>

<Section title="Signing key">
  <Problem failure={key.failure} />
  <div class="card">
    {#if status}
      {#if status.unlocked}
        <Setting
          title="Unlocked"
          text="It is held in Sprag's memory until you quit, so approving is one click."
        >
          <Button icon={Lock} onclick={() => attempt(() => key.lock())}>Lock</Button>
        </Setting>
      {:else}
        <Setting title="Locked" text="Sprag asks for the passphrase the first time that you sign.">
          <Button icon={LockOpen} onclick={() => key.ask("unlock")}>Unlock</Button>
        </Setting>
      {/if}
      <Setting title="Public key" text={status.fingerprint}>
        <Copy text={status.publicKey} label="Copy the public key" />
      </Setting>
      <Setting title="Replace it" text="The key is kept encrypted in {status.file}">
        <Button onclick={() => key.ask("import")}>Use an SSH key</Button>
        <Button onclick={() => key.ask("create")}>New key</Button>
      </Setting>
    {:else}
      <Setting
        title="You have no key yet"
        text="Sprag makes one when you first approve, outside every project."
      >
        <Button onclick={() => key.ask("import")}>Use an SSH key</Button>
        <Button look="primary" icon={KeyRound} onclick={() => key.ask("create")}>Create a key</Button>
      </Setting>
    {/if}
  </div>
</Section>
