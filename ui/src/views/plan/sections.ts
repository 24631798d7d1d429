import type { Component } from "svelte";
import type { ScreenProps } from "../screens";
import Delegation from "./Delegation.svelte";
import Grants from "./Grants.svelte";
import PlanFile from "./PlanFile.svelte";
import Rules from "./Rules.svelte";
import Subscriptions from "./Subscriptions.svelte";
import Tools from "./Tools.svelte";

/** The sections of Plan's two columns, from the top. */
export const main: Component<ScreenProps>[] = [PlanFile, Rules];
export const side: Component<ScreenProps>[] = [Delegation, Grants, Tools, Subscriptions];
