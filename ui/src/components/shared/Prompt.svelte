<!-- @component Asks for one line of text, such as a reason or a name, and acts on it. -->
<script lang="ts" module>
  export interface Asking {
    title: string;
    text?: string;
    label: string;
    verb: string;
    optional?: boolean;
    run: (answer: string) => Promise<unknown>;
  }
</script>

<script lang="ts">
  import { Task } from "$lib/state/task.svelte";
  import Button from "./Button.svelte";
  import Field from "./Field.svelte";
  import Modal from "./Modal.svelte";
  import Problem from "./Problem.svelte";

  let { asking, onclose }: { asking: Asking; onclose: () => void } = $props();
  let answer = $state("");
  const task = new Task();
</script>

<Modal
  title={asking.title}
  description={asking.text}
  {onclose}
  onsubmit={() => task.run(() => asking.run(answer).then(onclose))}
>
  <Field label={asking.label} help={asking.optional ? "Optional" : undefined}>
    <input bind:value={answer} required={!asking.optional}>
  </Field>
  <Problem failure={task.failure} />
  {#snippet actions()}
    <Button type="submit" look="primary" busy={task.busy}>{asking.verb}</Button>
  {/snippet}
</Modal>
