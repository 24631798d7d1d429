<script lang="ts">
  import { dateAndTime, relative } from "$lib/format";
  import { clock } from "$lib/state/clock.svelte";

  let { time }: { time: string } = $props();
</script>

<time class="meta fixed" datetime={time} title={dateAndTime(time)}>{relative(time, clock.now)}</time>
