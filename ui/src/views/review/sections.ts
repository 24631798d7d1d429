import type { Component } from "svelte";
import type { RequestReview } from "$lib/backend";
import type { Job } from "$lib/state/job.svelte";
import type { Project } from "$lib/state/project.svelte";
import Answers from "./Answers.svelte";
import Captured from "./Captured.svelte";
import Claims from "./Claims.svelte";
import Packets from "./Packets.svelte";
import Proofs from "./Proofs.svelte";
import Scrutiny from "./Scrutiny.svelte";
import Terms from "./Terms.svelte";
import Weaker from "./Weaker.svelte";

export interface ReviewProps {
  project: Project;
  review: RequestReview;
  /** The rerun that approving makes. */
  job: Job;
  /** Scrolls the diff to a place. */
  show: (path: string, line?: number | null) => void;
}

/** What stands between the heading and the diff, from the top. One that has nothing to say renders nothing. */
export const sections: Component<ReviewProps>[] = [
  Weaker,
  Terms,
  Answers,
  Scrutiny,
  Proofs,
  Claims,
  Captured,
  Packets,
];
