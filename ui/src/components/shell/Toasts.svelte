<script lang="ts">
  import { CircleCheck, X } from "@lucide/svelte";
  import Button from "$components/shared/Button.svelte";
  import Notice from "$components/shared/Notice.svelte";
  import { toasts } from "$lib/state/toasts.svelte";
</script>

<div class="toasts stack">
  {#each toasts.shown as toast (toast)}
    <div class="toast">
      <Notice {...toast} icon={toast.tone === "good" ? CircleCheck : undefined}>
        {#if toast.tone === "bad"}
          <Button look="quiet" icon={X} aria-label="Dismiss" onclick={() => toasts.dismiss(toast)} />
        {/if}
      </Notice>
    </div>
  {/each}
</div>

<style>
  .toasts {
    position: fixed;
    z-index: 20;
    right: 22px;
    bottom: 22px;
    max-width: 420px;
  }
  .toast {
    border-radius: var(--radius-lg);
    background: var(--card);
    box-shadow: var(--shadow-lg);
  }
</style>
