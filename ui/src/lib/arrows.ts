const steps: Partial<Record<string, number>> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

/** An attachment: the arrow keys, or J and K, move between the buttons of a list. */
export function arrows(list: HTMLElement) {
  function move(event: KeyboardEvent) {
    const step = steps[event.key];
    if (!step || event.ctrlKey || event.metaKey || !(event.target instanceof HTMLButtonElement)) return;
    const buttons = [...list.querySelectorAll("button")];
    buttons[buttons.indexOf(event.target) + step]?.focus();
    event.preventDefault();
  }
  list.addEventListener("keydown", move);
  return () => list.removeEventListener("keydown", move);
}
