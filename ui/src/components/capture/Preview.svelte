<!-- @component What a capture holds, checked against its hash. -->
<script lang="ts">
  import { File, FileX } from "@lucide/svelte";
  import { type Capture, commands } from "$lib/backend";
  import { plural } from "$lib/format";
  import { Live } from "$lib/state/live.svelte";

  let { root, capture, full = false }: { root: string; capture: Capture; full?: boolean } = $props();

  const THUMBNAIL_WIDTH = 640;
  const id = $derived(capture.id);
  const media = $derived(capture.media);
  const content = new Live(async () => {
    if (media === "binary") return null;
    const bytes = new Uint8Array(await commands.capturedBytes(root, id));
    if (media === "text") return new TextDecoder().decode(bytes.subarray(0, full ? 200_000 : 800));
    return createImageBitmap(new Blob([bytes]));
  });

  /** Drawn on a canvas, so that the page's policy need allow no image from anywhere. */
  const draw = (picture: ImageBitmap) => (canvas: HTMLCanvasElement) => {
    const scale = full ? 1 : Math.min(1, THUMBNAIL_WIDTH / picture.width);
    canvas.width = picture.width * scale;
    canvas.height = picture.height * scale;
    canvas.getContext("2d")?.drawImage(picture, 0, 0, canvas.width, canvas.height);
  };
</script>

<div class={["preview", { full }]}>
  {#if content.failure}
    <span class="meta row"><FileX size={16} />Cannot be shown</span>
  {:else if typeof content.value === "string"}
    <pre class="wrap">{content.value}</pre>
  {:else if content.value}
    <canvas aria-label={capture.summary ?? capture.name} {@attach draw(content.value)}></canvas>
  {:else if media === "binary"}
    <span class="meta row"><File size={16} />{plural(capture.bytes, "byte")}</span>
  {/if}
</div>

<style>
  .preview {
    display: flex;
    align-items: center;
    justify-content: center;
    height: 132px;
    overflow: hidden;
    background: var(--sunken);
  }
  .full {
    flex: none;
    height: auto;
    min-height: 132px;
    border-radius: var(--radius);
  }
  canvas {
    max-width: 100%;
    max-height: 100%;
  }
  pre {
    flex: 1;
    align-self: start;
    padding: 10px;
    color: var(--ink-soft);
    white-space: pre-wrap;
  }
</style>
