import type { Component } from "svelte";
import Appearance from "./Appearance.svelte";
import Approvers from "./Approvers.svelte";
import CommandLine from "./CommandLine.svelte";
import SigningKey from "./SigningKey.svelte";
import Updates from "./Updates.svelte";

/** The sections of Settings, from the top. */
export const sections: Component[] = [SigningKey, Approvers, CommandLine, Appearance, Updates];
