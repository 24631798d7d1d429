/** The only module that knows Tauri. Everything else calls `commands` and uses the generated types. */
import { Channel } from "@tauri-apps/api/core";
import type { UnlistenFn } from "@tauri-apps/api/event";
import { type DragDropEvent, getCurrentWebview } from "@tauri-apps/api/webview";
import type { SpragError as Failure } from "./bindings";

export * from "./bindings";
export { Channel, type Failure };

export function toFailure(error: unknown): Failure {
  if (typeof error === "object" && error && "code" in error && "hint" in error) return error as Failure;
  return { code: "usage", message: String(error), hint: "This is a fault in Sprag. Please report it." };
}

/** Turns a subscription into an effect's clean-up. */
export const until = (listening: Promise<UnlistenFn>) => () => void listening.then((stop) => stop());

export const onDrag = (handle: (drag: DragDropEvent) => void) =>
  until(getCurrentWebview().onDragDropEvent(({ payload }) => handle(payload)));
