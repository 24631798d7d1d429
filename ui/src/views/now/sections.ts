import type { Component } from "svelte";
import type { Status } from "$lib/backend";
import type { Project } from "$lib/state/project.svelte";
import Agent from "./Agent.svelte";
import AskPolicy from "./AskPolicy.svelte";
import Captured from "./Captured.svelte";
import GateSummary from "./GateSummary.svelte";
import Mailbox from "./Mailbox.svelte";
import NeedsYou from "./NeedsYou.svelte";
import OpenPacket from "./OpenPacket.svelte";
import Readiness from "./Readiness.svelte";
import SinceLastLook from "./SinceLastLook.svelte";
import Suggested from "./Suggested.svelte";
import Track from "./Track.svelte";

export interface NowProps {
  project: Project;
  status: Status;
}

/** The sections of Now's two columns, from the top. One that has nothing to say renders nothing. */
export const main: Component<NowProps>[] = [NeedsYou, Mailbox, OpenPacket, Agent, Captured, SinceLastLook];
export const side: Component<NowProps>[] = [Track, Readiness, GateSummary, Suggested, AskPolicy];
