<!-- @component One event, down to the bytes of its entry. -->
<script lang="ts">
  import Source from "$components/proof/Source.svelte";
  import Copy from "$components/shared/Copy.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import Loaded from "$components/shared/Loaded.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Output from "$components/shared/Output.svelte";
  import { commands, type TimelineEvent } from "$lib/backend";
  import { dateAndTime } from "$lib/format";
  import { Live } from "$lib/state/live.svelte";

  let { root, event, onclose }: { root: string; event: TimelineEvent; onclose: () => void } = $props();

  const raw = new Live(() => commands.rawEntry(root, event.entry));
</script>

<Modal wide title={event.type} description="{event.actor} · {dateAndTime(event.time)}" {onclose}>
  <div class="row">
    <p class="grow wrap"><Inline text={event.text} /></p>
    <Source by={event.voice} />
  </div>
  <Loaded source={raw}>
    {#snippet children({ hash, path, line })}
      <Output text={JSON.stringify(JSON.parse(line), null, 2)} />
      <dl class="meta">
        {#each [
          ["SHA-256", hash],
          ["File", path],
          ["Bytes", line],
        ] as const as [name, text] (name)}
          <dt>{name}</dt>
          <dd class="clip"><code>{text.slice(0, 200)}</code></dd>
          <dd><Copy {text} label="Copy: {name}" /></dd>
        {/each}
      </dl>
    {/snippet}
  </Loaded>
</Modal>

<style>
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    gap: 0 14px;
  }
</style>
