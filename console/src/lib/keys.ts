/** Keyboard shortcuts. Plain keys rest while the user types, and all of them while a dialog is open. */

import { useLayoutEffect, useRef } from "preact/hooks";

/** By key, such as "j", "mod+k" or "g m". A handler returns false to leave the key to the browser. */
type Shortcuts = Record<string, (() => unknown) | undefined>;

const CHORD_MILLISECONDS = 1200;
const IS_MAC = navigator.platform.startsWith("Mac");
const active = new Set<{ current: Shortcuts }>();
let chordUntil = 0;

export function useKeys(shortcuts: Shortcuts) {
  const latest = useRef(shortcuts);
  latest.current = shortcuts;
  useLayoutEffect(() => {
    active.add(latest);
    return () => void active.delete(latest);
  }, []);
}

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.isComposing || event.altKey || document.querySelector("dialog[open]"))
    return;
  const target = event.target as HTMLElement;
  const prefix = event.ctrlKey || event.metaKey ? "mod+" : event.timeStamp < chordUntil ? "g " : "";
  // A Mac's key that is labelled "delete" sends Backspace.
  const name = prefix + (event.key === "Backspace" && IS_MAC ? "Delete" : event.key);
  if (target.matches("input:not([type=checkbox]), textarea, select") && name !== "mod+k") {
    if (name === "Escape") target.blur();
    return;
  }
  chordUntil = name === "g" ? event.timeStamp + CHORD_MILLISECONDS : 0;
  const handlers = [...active].reverse().map((each) => each.current[name]);
  if (handlers.some((handler) => handler && handler() !== false)) event.preventDefault();
});
