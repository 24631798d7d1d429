<!-- @component Something that needs the person. The whole row is the button. -->
<script lang="ts">
  import Ago from "$components/shared/Ago.svelte";
  import Badge from "$components/shared/Badge.svelte";
  import Inline from "$components/shared/Inline.svelte";
  import type { Icon, Tone } from "$components/shared/types";

  interface Props {
    icon: Icon;
    tone: Tone;
    title: string;
    text: string;
    /** The project's name, where several are listed. */
    place?: string;
    time?: string;
    verb: string;
    primary?: boolean;
    onclick: () => void;
  }

  let { icon: Glyph, tone, title, text, place, time, verb, primary, onclick }: Props = $props();
</script>

<button type="button" class="item" {onclick}>
  <span class="tile" data-tone={tone}><Glyph size={16} /></span>
  <span class="grow lines">
    <span class="row">
      <strong class="clip">{title}</strong>
      {#if place}
        <Badge>{place}</Badge>
      {/if}
    </span>
    <span class="meta clip"><Inline {text} /></span>
  </span>
  {#if time}
    <span class="time"><Ago {time} /></span>
  {/if}
  <span class={["verb", { primary }]}>{verb}</span>
</button>

<style>
  .item {
    container-type: inline-size;
    gap: 12px;
    padding-block: 10px;
  }
  .tile {
    display: grid;
    flex: none;
    place-items: center;
    width: 32px;
    height: 32px;
    border-radius: 8px;
    background: var(--tone-wash);
    color: var(--tone);
  }
  .lines {
    display: flex;
    flex-direction: column;
  }
  .verb {
    flex: none;
    min-width: 66px;
    padding: 0 11px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    font-weight: 500;
    line-height: 26px;
    text-align: center;
  }
  .primary {
    border-color: transparent;
    background: var(--accent-solid);
    color: var(--on-accent);
  }
  @container (max-width: 460px) {
    .time {
      display: none;
    }
  }
</style>
