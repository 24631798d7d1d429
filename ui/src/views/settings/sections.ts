import type { Component } from "svelte";
import Agents from "./Agents.svelte";
import Appearance from "./Appearance.svelte";
import Approvers from "./Approvers.svelte";
import CommandLine from "./CommandLine.svelte";
import Notifications from "./Notifications.svelte";
import SigningKey from "./SigningKey.svelte";
import Updates from "./Updates.svelte";

/** The sections of Settings, from the top. */
export const sections: Component[] = [
  SigningKey,
  Approvers,
  Agents,
  Notifications,
  CommandLine,
  Appearance,
  Updates,
];
