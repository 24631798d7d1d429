<!-- @component A gate's runs, oldest first: height is duration, and a run that did not pass carries a cross. -->
<script lang="ts" module>
  export interface Point {
    time: string;
    milliseconds: number;
    passed: boolean;
  }
</script>

<script lang="ts">
  import { dateAndTime, duration, plural } from "$lib/format";

  let { points, compact = false }: { points: Point[]; compact?: boolean } = $props();

  const shown = $derived(points.slice(compact ? -16 : -60));
  const longest = $derived(Math.max(1, ...shown.map((point) => point.milliseconds)));
  const failures = $derived(shown.filter((point) => !point.passed).length);
  const summary = $derived(
    `${plural(shown.length, "run")}, ${failures} failed, longest ${duration(longest)}`,
  );
  const describe = ({ time, milliseconds, passed }: Point) =>
    `${passed ? "Passed" : "Failed"} in ${duration(milliseconds)}, ${dateAndTime(time)}`;
</script>

<div class={["plot", { compact }]} role="img" aria-label={summary}>
  {#if !compact}
    <div class="scale meta"><span>{duration(longest)}</span><span>0</span></div>
  {/if}
  <div class="bars">
    {#each shown as point}
      <div class="slot" title={describe(point)}>
        <div
          class={["bar", { failed: !point.passed }]}
          style:height="{(point.milliseconds / longest) * 100}%"
        ></div>
      </div>
    {/each}
  </div>
  {#if !compact && shown[0]}
    <div class="axis meta row">
      <span class="grow">Since {dateAndTime(shown[0].time)}</span>
      <span>{plural(shown.length, "run")}{failures ? `, ${failures} failed (×)` : ", all passed"}</span>
    </div>
  {/if}
</div>

<style>
  .plot {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 4px 10px;
    padding-top: 16px;
  }
  .scale {
    display: flex;
    flex-direction: column;
    justify-content: space-between;
    margin: -9px 0;
    text-align: right;
  }
  .bars {
    display: flex;
    gap: 3px;
    height: 72px;
    border-top: 1px dashed var(--line);
    border-bottom: 1px solid var(--line-strong);
  }
  .slot {
    display: flex;
    flex: 0 1 22px;
    align-items: flex-end;
  }
  .slot:hover {
    background: var(--hover);
  }
  .bar {
    position: relative;
    width: 100%;
    min-height: 2px;
    border-radius: 2px 2px 0 0;
    background: color-mix(in srgb, var(--good) 55%, transparent);
  }
  .failed {
    background: var(--bad);
  }
  .failed::before {
    position: absolute;
    inset: auto -4px 100%;
    color: var(--bad);
    line-height: 1;
    text-align: center;
    content: "×";
  }
  .axis {
    grid-column: 2;
  }
  .compact {
    display: block;
    flex: none;
    width: 96px;
    padding-top: 4px;
    font-size: 9px;
  }
  .compact .bars {
    justify-content: flex-end;
    gap: 2px;
    height: 16px;
    border: 0;
  }
  .compact .slot {
    flex-basis: 4px;
  }
</style>
