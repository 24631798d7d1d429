<!-- @component What a tool reported, grouped by file. -->
<script lang="ts">
  import { FileCode } from "@lucide/svelte";
  import Button from "$components/shared/Button.svelte";
  import type { Finding } from "$lib/backend";
  import { groupBy } from "$lib/group";

  let { findings, total }: { findings: Finding[]; total: number } = $props();
  let limit = $state(30);

  const files = $derived(groupBy(findings.slice(0, limit), (finding) => finding.file ?? ""));
</script>

<div class="findings">
  {#each files as [file, found] (file)}
    {#if file}
      <div class="file row"><FileCode size={14} /><strong class="clip" title={file}>{file}</strong></div>
    {/if}
    {#each found as { line, message, code }}
      <div class="finding">
        {#if file}
          <code class="meta line">{line ?? ""}</code>
        {/if}
        <span class="grow wrap">{message}</span>
        {#if code}
          <code class="meta">{code}</code>
        {/if}
      </div>
    {/each}
  {/each}
</div>
{#if findings.length > limit}
  <div><Button onclick={() => (limit += 300)}>Show more of {total.toLocaleString()}</Button></div>
{:else if total > findings.length}
  <p class="meta">The first {findings.length.toLocaleString()} of {total.toLocaleString()}.</p>
{/if}

<style>
  .findings {
    padding: 6px 12px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
  .file {
    padding: 3px 0;
  }
  .file :global(svg) {
    color: var(--ink-faint);
  }
  .finding {
    display: flex;
    align-items: baseline;
    gap: 12px;
    padding: 2px 0;
    cursor: text;
  }
  .line {
    min-width: 36px;
    text-align: right;
  }
</style>
