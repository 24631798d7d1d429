import type { Component } from "svelte";
import Appearance from "./Appearance.svelte";
import Approvers from "./Approvers.svelte";
import SigningKey from "./SigningKey.svelte";

/** The sections of Settings, from the top. */
export const sections: Component[] = [SigningKey, Approvers, Appearance];
