<!-- @component The less common actions on something, behind one button. -->
<script lang="ts">
  import { Ellipsis } from "@lucide/svelte";
  import { DropdownMenu } from "bits-ui";
  import type { Action } from "$lib/state/actions.svelte";
  import Button from "./Button.svelte";

  let { label, actions }: { label: string; actions: Omit<Action, "group">[] } = $props();
</script>

<DropdownMenu.Root>
  <DropdownMenu.Trigger>
    {#snippet child({ props })}
      <Button {...props} look="quiet" icon={Ellipsis} aria-label={label} />
    {/snippet}
  </DropdownMenu.Trigger>
  <DropdownMenu.Portal>
    <DropdownMenu.Content
      class="floating"
      style="padding: 4px"
      align="end"
      sideOffset={4}
      preventScroll={false}
    >
      {#each actions as action (action.id)}
        <DropdownMenu.Item class="option" onSelect={action.run}>
          <action.icon size={14} />
          {action.title}
        </DropdownMenu.Item>
      {/each}
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>
