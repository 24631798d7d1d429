<!-- @component A template's questions as the fields of a form. -->
<script lang="ts">
  import Field from "$components/shared/Field.svelte";
  import Select from "$components/shared/Select.svelte";
  import type { AnsweredQuestion, QuestionKind } from "$lib/backend";
  import { sentence } from "$lib/format";

  interface Props {
    questions: AnsweredQuestion[];
    answers: Record<string, string>;
  }

  let { questions, answers = $bindable() }: Props = $props();

  const examples: Partial<Record<QuestionKind, string>> = {
    list: "One to a line",
    date: "A day with its year, such as 12 June 2027",
    number: "A number",
    path: "A path within the project's folder",
  };
  const help = ({ later, optional }: AnsweredQuestion) =>
    later
      ? "Leave it empty if you do not know yet: the work finds it out."
      : optional
        ? "Optional"
        : undefined;
  const options = ({ choices, default: usual }: AnsweredQuestion) => [
    ...(usual ? [] : [{ value: "", label: "Choose…" }]),
    ...choices.map((value) => ({ value, label: sentence(`${value} `) })),
  ];
</script>

{#each questions as question (question.name)}
  {const { name, kind } = $derived(question)}
  {const placeholder = $derived(question.default ?? examples[kind])}
  <Field label={question.ask} help={help(question)}>
    {#if question.choices.length > 0}
      <Select
        options={options(question)}
        bind:value={() => answers[name] ?? question.default ?? "", (chosen) => (answers[name] = chosen)}
      />
    {:else if kind === "list"}
      <textarea rows="3" {placeholder} bind:value={answers[name]}></textarea>
    {:else}
      <input {placeholder} bind:value={answers[name]}>
    {/if}
  </Field>
{/each}
