import { Store, useStore } from '../connection/store.js';

/**
 * A command changes the page, so the second click of a double click may land on another button: the next row's, or the
 * next transition's. So no command can be given for a moment after one has been.
 */

const DOUBLE_CLICK_MS = 500;
const justPressed = new Store(false);
let timer: number | undefined;

export function notePress(): void {
  justPressed.set(true);
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    justPressed.set(false);
  }, DOUBLE_CLICK_MS);
}

export function useJustPressed(): boolean {
  return useStore(justPressed);
}

// A double click's second click must not follow a link or turn a switch either, such as one that a dialog had covered.
addEventListener(
  'click',
  (event) => {
    if (event.detail < 2 || !justPressed.get()) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
