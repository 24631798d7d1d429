<!-- @component Asks before something that is hard to take back. -->
<script lang="ts" module>
  export interface Question {
    title: string;
    text: string;
    verb: string;
    run: () => Promise<unknown>;
  }
</script>

<script lang="ts">
  import { Task } from "$lib/state/task.svelte";
  import Button from "./Button.svelte";
  import Inline from "./Inline.svelte";
  import Modal from "./Modal.svelte";
  import Problem from "./Problem.svelte";

  let { question, onclose }: { question: Question; onclose: () => void } = $props();
  const task = new Task();
</script>

<Modal title={question.title} {onclose} onsubmit={() => task.run(() => question.run().then(onclose))}>
  <p class="soft wrap"><Inline text={question.text} /></p>
  <Problem failure={task.failure} />
  {#snippet actions()}
    <Button type="submit" look="primary" busy={task.busy}>{question.verb}</Button>
  {/snippet}
</Modal>
