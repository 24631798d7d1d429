<!--
  @component Who vouches for something. The three differ in icon, word and outline, never by colour alone:
  a machine's proof is square and solid, an agent's claim is dashed, a person's signature is a seal.
-->
<script lang="ts" module>
  import { Bot, Signature, SquareTerminal } from "@lucide/svelte";
  import type { Voice } from "$lib/backend";

  export const voices = {
    machine: {
      icon: SquareTerminal,
      label: "Run by Sprag",
      help: "Sprag ran this itself and recorded the result.",
    },
    claim: {
      icon: Bot,
      label: "Agent's claim",
      help: "Someone says so. Nothing has proven it, and nobody signed it.",
    },
    signature: { icon: Signature, label: "Signed", help: "A person's key signs for this." },
  };
</script>

<script lang="ts">
  /** With `bare`, only the icon is shown, in the same outline. */
  let { by, label, bare = false }: { by: Voice; label?: string; bare?: boolean } = $props();

  const look = $derived(voices[by]);
</script>

<span class={[by, { bare }]} data-tone={by === "signature" ? "accent" : "neutral"} title={look.help}>
  <look.icon size={12} />
  <span class={{ unseen: bare }}>{label ?? look.label}</span>
</span>

<style>
  [data-tone] {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 4px;
    height: 20px;
    padding: 0 6px;
    border: 1px solid transparent;
    font-size: var(--text-xs);
    font-weight: 550;
    white-space: nowrap;
  }
  .machine {
    border-radius: 3px;
    background: var(--selected);
    color: var(--ink-soft);
  }
  .claim {
    border: 1px dashed var(--ink-faint);
    border-radius: var(--radius-sm);
    color: var(--ink-soft);
    font-style: italic;
    font-weight: 450;
  }
  .signature {
    padding: 0 8px;
    border-color: var(--tone-line);
    border-radius: 10px;
    background: var(--tone-wash);
    color: var(--tone);
  }
  .bare {
    position: relative;
    justify-content: center;
    width: 20px;
    padding: 0;
  }
  .unseen {
    position: absolute;
    width: 1px;
    overflow: hidden;
    opacity: 0;
  }
</style>
