<script lang="ts">
  let { label = "Loading" }: { label?: string } = $props();
</script>

<div class="skeleton stack" role="status" aria-label={label}>
  <span></span><span></span><span></span>
</div>

<style>
  /* Most answers come at once, so this appears late rather than flash. */
  .skeleton {
    padding: 24px var(--gutter);
    animation: appear 0.2s 0.15s both;
  }
  span {
    height: 72px;
    border-radius: var(--radius-lg);
    background: var(--hover);
  }
  span:first-child {
    width: 180px;
    height: 18px;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
