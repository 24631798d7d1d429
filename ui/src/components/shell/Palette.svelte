<script lang="ts">
  import { Search } from "@lucide/svelte";
  import { Command, Dialog } from "bits-ui";
  import Keys from "$components/shared/Keys.svelte";
  import { type Action, offered } from "$lib/state/actions.svelte";

  let { onclose }: { onclose: () => void } = $props();
  let search = $state("");

  // Taken once, so that the list does not move under the person's hands.
  const actions = offered().filter(({ id }) => id !== "palette");

  const found = $derived.by(() => {
    const typed = search.toLowerCase().split(/\s+/);
    const matches = (text: string) => typed.every((word) => text.toLowerCase().includes(word));
    const byTitle = actions.filter(({ title }) => matches(title));
    const byRest = actions.filter(({ title, detail, group }) => matches(`${title} ${detail ?? ""} ${group}`));
    return [...new Set([...byTitle, ...byRest])];
  });
  const groups = $derived([...new Set(found.map(({ group }) => group))]);

  function choose(action: Action) {
    onclose();
    action.run();
  }
</script>

<Dialog.Root bind:open={() => true, () => onclose()}>
  <Dialog.Portal>
    <Dialog.Overlay class="scrim" />
    <Dialog.Content preventScroll={false} aria-label="Command palette">
      {#snippet child({ props })}
        <div {...props} class="floating palette">
          <Command.Root loop shouldFilter={false} vimBindings={false}>
            <div class="row search">
              <Search size={16} />
              <Command.Input bind:value={search} aria-label="Command" placeholder="Go to, open or run…" />
            </div>
            <Command.List class="found">
              <Command.Viewport>
                {#each groups as group (group)}
                  <Command.Group value={group}>
                    <Command.GroupHeading class="meta heading">{group}</Command.GroupHeading>
                    <Command.GroupItems>
                      {#each found.filter((action) => action.group === group) as action (action.id)}
                        <Command.Item class="option" value={action.id} onSelect={() => choose(action)}>
                          <action.icon size={15} />
                          <span class="clip">{action.title}</span>
                          <span class="meta grow clip">{action.detail}</span>
                          {#if action.keys}
                            <Keys keys={action.keys} />
                          {/if}
                        </Command.Item>
                      {/each}
                    </Command.GroupItems>
                  </Command.Group>
                {:else}
                  <p class="option meta">Nothing matches. Try a project, a screen or a request.</p>
                {/each}
              </Command.Viewport>
            </Command.List>
          </Command.Root>
        </div>
      {/snippet}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  .palette {
    position: fixed;
    top: 13vh;
    left: calc(50% - 290px);
    width: 580px;
  }
  .search {
    padding: 8px 16px;
    border-bottom: 1px solid var(--line);
    color: var(--ink-faint);
  }
  .palette .search :global(input) {
    padding: 4px 2px;
    border: 0;
    outline: none;
    color: var(--ink);
    font-size: var(--text-lg);
  }
  .palette :global(.found) {
    max-height: min(400px, 60vh);
    padding: 6px;
    overflow-y: auto;
  }
  .palette :global(.heading) {
    padding: 6px 10px 2px;
  }
</style>
