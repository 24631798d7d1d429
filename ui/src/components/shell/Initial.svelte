<!-- @component A project's first letter, as its icon. -->
<script lang="ts">
  let { name }: { name: string } = $props();
</script>

<span aria-hidden="true" data-letter={name.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase() ?? "·"}></span>

<style>
  span::before {
    content: attr(data-letter);
  }
  span {
    flex: none;
    width: 18px;
    margin: 0 -1.5px;
    border-radius: var(--radius-sm);
    background: color-mix(in srgb, var(--accent) 16%, transparent);
    color: var(--accent);
    font-size: 10.5px;
    font-weight: 650;
    line-height: 18px;
    text-align: center;
  }
</style>
