<!-- @component Makes, imports or unlocks the signing key. -->
<script lang="ts">
  import { FileKey } from "@lucide/svelte";
  import Button from "$components/shared/Button.svelte";
  import Field from "$components/shared/Field.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Notice from "$components/shared/Notice.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import { commands } from "$lib/backend";
  import { type KeyQuestion, key } from "$lib/state/key.svelte";
  import { Task } from "$lib/state/task.svelte";

  const wording = {
    unlock: ["Unlock your signing key", "It stays unlocked, in memory only, until you quit Sprag.", "Unlock"],
    create: [
      "Create your signing key",
      "Your approvals are signed with it. The passphrase is what keeps an agent on this computer from signing as you.",
      "Create key",
    ],
    import: [
      "Use an SSH key",
      "Sprag keeps its own copy, locked by the passphrase. Your file is not changed.",
      "Use this key",
    ],
  } as const;

  const question = $derived(key.asking ?? "unlock");
  const [title, description, verb] = $derived(wording[question]);
  const task = new Task();
  let passphrase = $state("");
  let repeated = $state("");
  let file = $state("");
  const mismatch = $derived(question !== "unlock" && repeated !== passphrase);
  const complete = $derived(passphrase !== "" && !mismatch && (question !== "import" || file !== ""));

  async function submit() {
    if (question === "unlock") await commands.unlockKey(passphrase);
    else await commands.createKey(passphrase, question === "import" ? file : null);
    await key.close(true);
  }

  async function browse() {
    file = (await commands.pickFile("Choose a private SSH key")) ?? file;
  }

  function switchTo(other: KeyQuestion) {
    key.asking = other;
    task.failure = undefined;
  }
</script>

<Modal {title} {description} onclose={() => key.close(false)} onsubmit={() => complete && task.run(submit)}>
  {#if question !== "unlock" && key.status}
    <Notice
      tone="warn"
      title="This replaces your present key"
      text="Its file is kept aside. Each project must then take the new key, under Approvers in Settings."
    />
  {/if}
  {#if question === "import"}
    <div class="row file">
      <div class="grow">
        <Field label="Private key file"><input bind:value={file} spellcheck="false"></Field>
      </div>
      <Button icon={FileKey} onclick={() => task.run(browse)}>Browse</Button>
    </div>
  {/if}
  <Field
    label="Passphrase"
    help={{
      unlock: undefined,
      create: "At least 8 characters. You type it once each time that Sprag starts.",
      import: "The key's own, or a new one of at least 8 characters if it has none.",
    }[question]}
  >
    <input type="password" autocomplete="off" bind:value={passphrase}>
  </Field>
  {#if question !== "unlock"}
    <Field
      label="Once more"
      help={mismatch && repeated.length >= passphrase.length ? "The two differ." : undefined}
    >
      <input type="password" autocomplete="off" bind:value={repeated}>
    </Field>
  {/if}
  <Problem failure={task.failure} />
  {#snippet aside()}
    {#if question === "create"}
      <Button look="quiet" onclick={() => switchTo("import")}>Use an SSH key</Button>
    {:else if question === "unlock"}
      <Button look="quiet" onclick={() => switchTo("create")}>I lost it</Button>
    {/if}
  {/snippet}
  {#snippet actions()}
    <Button type="submit" look="primary" busy={task.busy} disabled={!complete}>{verb}</Button>
  {/snippet}
</Modal>

<style>
  .file {
    align-items: flex-end;
  }
</style>
