<!-- @component A dialog. Render it to open it. With `onsubmit` it is a form, and Enter submits. -->
<script lang="ts">
  import { X } from "@lucide/svelte";
  import { Dialog } from "bits-ui";
  import type { Snippet } from "svelte";
  import Button from "./Button.svelte";

  interface Props {
    title: string;
    description?: string;
    wide?: boolean;
    /** Keeps it open, while something that cannot be cancelled runs. */
    locked?: boolean;
    onclose: () => void;
    onsubmit?: () => void;
    actions?: Snippet;
    /** Shown at the start of the footer. */
    aside?: Snippet;
    children?: Snippet;
  }

  let { title, description, wide, locked, onclose, onsubmit, actions, aside, children }: Props = $props();
  let form = $state<HTMLFormElement>();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    onsubmit?.();
  }

  function submitFromTextarea(event: KeyboardEvent) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form?.requestSubmit();
  }
</script>

<Dialog.Root bind:open={() => true, () => locked || onclose()}>
  <Dialog.Portal>
    <Dialog.Overlay class="scrim" />
    <!-- Bits UI's scroll lock writes a style attribute, which the CSP forbids; the page cannot scroll anyway. -->
    <Dialog.Content preventScroll={false} onkeydown={submitFromTextarea}>
      {#snippet child({ props })}
        <div {...props} class={["floating modal", { wide }]}>
          <form bind:this={form} onsubmit={submit}>
            <header>
              <Dialog.Title level={2} class="modal-title">{title}</Dialog.Title>
              {#if description}
                <Dialog.Description class="soft">{description}</Dialog.Description>
              {/if}
            </header>
            {#if children}
              <div class="body stack">{@render children()}</div>
            {/if}
            {#if actions}
              <footer class="row">
                {@render aside?.()}
                <span class="grow"></span>
                <Button disabled={locked} onclick={onclose}>Cancel</Button>
                {@render actions()}
              </footer>
            {/if}
          </form>
          <span class="close"
            ><Button look="quiet" icon={X} aria-label="Close" disabled={locked} onclick={onclose} /></span
          >
        </div>
      {/snippet}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  .modal {
    position: fixed;
    top: 12vh;
    left: calc(50% - var(--width) / 2);
    width: var(--width);
    --width: 460px;
  }
  .wide {
    --width: 720px;
  }
  form {
    display: flex;
    flex-direction: column;
    max-height: 80vh;
  }
  header {
    display: grid;
    gap: 4px;
    padding: 18px 48px 12px 20px;
    overflow-wrap: anywhere;
  }
  header :global(.modal-title) {
    font-size: var(--text-lg);
    font-weight: 600;
  }
  .body {
    padding: 4px 20px 20px;
    overflow-y: auto;
  }
  footer {
    padding: 12px 20px;
    border-top: 1px solid var(--line);
  }
  .close {
    position: absolute;
    top: 14px;
    right: 12px;
  }
</style>
