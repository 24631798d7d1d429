import type { Component } from "svelte";
import type { ScreenProps } from "../screens";
import Grants from "./Grants.svelte";
import PlanFile from "./PlanFile.svelte";

/** The sections of Plan's two columns, from the top. */
export const main: Component<ScreenProps>[] = [PlanFile];
export const side: Component<ScreenProps>[] = [Grants];
