<script lang="ts">
  import { untrack } from "svelte";
  import Button from "$components/shared/Button.svelte";
  import Modal from "$components/shared/Modal.svelte";
  import Problem from "$components/shared/Problem.svelte";
  import { type AnsweredQuestion, commands } from "$lib/backend";
  import type { Project } from "$lib/state/project.svelte";
  import { Task } from "$lib/state/task.svelte";
  import { follow } from "./follow";
  import Questions from "./Questions.svelte";

  interface Props {
    project: Project;
    track: string;
    questions: AnsweredQuestion[];
    onclose: () => void;
  }

  let { project, track, questions, onclose }: Props = $props();

  const given = untrack(
    () => new Map(questions.flatMap(({ name, answer }) => (answer ? [[name, answer] as const] : []))),
  );
  let answers = $state(Object.fromEntries(given));
  const task = new Task();

  async function save() {
    // Only what the person touched, so that an agent's answer from meanwhile is not put back.
    const changed = Object.entries(answers).filter(([name, answer]) => answer && answer !== given.get(name));
    follow(project, await commands.answerQuestions(project.root, track, Object.fromEntries(changed)));
    onclose();
  }
</script>

<Modal
  wide
  title="Answers"
  description="Changing an answer takes your signature, and reopens the packets that rested on it."
  {onclose}
  onsubmit={() => task.run(save)}
>
  <Problem failure={task.failure} />
  <Questions {questions} bind:answers />
  {#snippet actions()}
    <Button type="submit" look="primary" busy={task.busy}>Save</Button>
  {/snippet}
</Modal>
