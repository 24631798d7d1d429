<!-- @component Which track is shown, how far it is, and all that can be done with tracks. -->
<script lang="ts">
  import {
    Archive,
    FileInput,
    LayoutTemplate,
    MessageCircleQuestionMark,
    Plus,
    Save,
    SquareParking,
  } from "@lucide/svelte";
  import { untrack } from "svelte";
  import { progress, total } from "$components/packet/standing";
  import Badge from "$components/shared/Badge.svelte";
  import Button from "$components/shared/Button.svelte";
  import Menu from "$components/shared/Menu.svelte";
  import Meter from "$components/shared/Meter.svelte";
  import Prompt, { type Asking } from "$components/shared/Prompt.svelte";
  import Select from "$components/shared/Select.svelte";
  import AnswersDialog from "$components/track/AnswersDialog.svelte";
  import { type AnsweredQuestion, commands, type TrackView } from "$lib/backend";
  import { plural, words } from "$lib/format";
  import { offer } from "$lib/state/actions.svelte";
  import { key } from "$lib/state/key.svelte";
  import type { Project } from "$lib/state/project.svelte";
  import { router } from "$lib/state/router.svelte";
  import { attempt, toasts } from "$lib/state/toasts.svelte";

  let { project, shown, onchoose }: { project: Project; shown: TrackView; onchoose: (id: string) => void } =
    $props();
  let asking = $state.raw<Asking>();
  let questions = $state.raw<AnsweredQuestion[]>();

  const tracks = untrack(() => project.live(() => commands.tracks(project.root)));
  const options = $derived(
    (tracks.value ?? [shown]).map(({ id, title, state }) => ({
      value: id,
      label: id === shown.id ? title : `${title} (${state})`,
    })),
  );
  const { root } = $derived(project);
  const ask = (it: Asking) =>
    (asking = { ...it, run: (answer) => it.run(answer).then(() => project.changed()) });

  async function askToSwitch(to: string, title: string, verb: string) {
    if (!(await key.require())) return;
    const text = "Agents take packets from the active track alone. An open packet is finished first.";
    ask({
      title,
      text,
      label: "Why",
      verb,
      optional: true,
      run: (why) => commands.switchTrack(root, to, why),
    });
  }

  async function planFromFile() {
    const file = await commands.pickFile("Choose a breakdown in JSON or TOML");
    if (!file) return;
    toasts.show({
      tone: "good",
      title: `Planned ${plural(await commands.planFromFile(root, shown.id, file), "packet")}`,
    });
  }

  const add = async (title: string) => onchoose((await commands.addTrack(root, title)).id);
  const save = async (name: string) =>
    toasts.show({
      tone: "good",
      title: "Saved to the gallery",
      text: await commands.saveTemplate(root, shown.id, name),
    });
  const actions = $derived.by(() => {
    const [own, live] = [shown.id !== "main", shown.state !== "archived"];
    const all = [
      [
        shown.template && live,
        "See the answers",
        MessageCircleQuestionMark,
        () => attempt(async () => (questions = await commands.trackQuestions(root, shown.id))),
      ],
      [live, "Plan packets from a file…", FileInput, () => attempt(planFromFile)],
      [
        own && shown.state === "active",
        "Park this track",
        SquareParking,
        () => askToSwitch("main", `Park “${shown.title}”`, "Sign and park"),
      ],
      [
        own && live,
        "Archive this track",
        Archive,
        () =>
          ask({
            title: `Archive “${shown.title}”`,
            text: "This closes it for good. Its history stays.",
            label: "What came of it",
            verb: "Archive",
            optional: true,
            run: (summary) => commands.archiveTrack(root, shown.id, summary),
          }),
      ],
      [
        total(shown.packets),
        "Save as a template",
        Save,
        () =>
          ask({
            title: "Save as a template",
            text: "It keeps the packets, questions and rules, and none of the answers.",
            label: "Name",
            verb: "Save",
            run: save,
          }),
      ],
      [
        true,
        "New track",
        Plus,
        () =>
          ask({
            title: "New track",
            text: "It stays parked until you switch to it.",
            label: "Title",
            verb: "Add",
            run: add,
          }),
      ],
      [true, "New track from a template", LayoutTemplate, () => router.go({ page: "templates", root })],
    ] as const;
    return all
      .filter(([applies]) => applies)
      .map(([, title, icon, run]) => ({ id: title, group: "Tracks", title, icon, run }));
  });
  offer(() => actions);
</script>

<div class="bar row">
  <div class="track"><Select label="Track" {options} bind:value={() => shown.id, onchoose} /></div>
  <Badge tone={shown.state === "active" ? "accent" : "neutral"}>{words(shown.state)}</Badge>
  {#if shown.state === "parked"}
    <Button onclick={() => askToSwitch(shown.id, `Switch to “${shown.title}”`, "Sign and switch")}
      >Make active</Button
    >
  {/if}
  <span class="meta grow clip" title={shown.summary ?? shown.goal}>{shown.summary ?? shown.goal}</span>
  {#if total(shown.packets) > 0}
    <span class="meter row"><Meter done={shown.packets.done} total={total(shown.packets)} /></span>
    <span class="meta fixed">{progress(shown.packets)}</span>
  {/if}
  <Menu label="Track menu" {actions} />
</div>

{#if asking}
  <Prompt {asking} onclose={() => (asking = undefined)} />
{/if}
{#if questions}
  <AnswersDialog {project} track={shown.id} {questions} onclose={() => (questions = undefined)} />
{/if}

<style>
  .bar {
    flex: none;
    padding: 10px var(--gutter) 12px;
  }
  .track {
    flex: 0 1 220px;
  }
  .meter {
    flex: none;
    width: 72px;
  }
</style>
