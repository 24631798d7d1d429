<!-- @component How much of something is done. The caller gives the numbers in words too. -->
<script lang="ts">
  let { done, total }: { done: number; total: number } = $props();
</script>

<span class="meter" aria-hidden="true"><span style:width="{total && (done / total) * 100}%"></span></span>

<style>
  span {
    display: block;
    height: 4px;
    border-radius: 2px;
  }
  .meter {
    flex: 1;
    min-width: 40px;
    background: var(--selected);
  }
  .meter span {
    background: var(--good);
  }
</style>
