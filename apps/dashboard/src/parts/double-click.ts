import { Store, useStore } from '../connection/store.js';

/**
 * A command changes the page, so the second click of a double click may land on another button: the next row's, or the
 * next transition's. So no command can be given for a moment after one has been.
 */

const DOUBLE_CLICK_MS = 500;
const justPressed = new Store(false);
let timer: number | undefined;

const REACTION_MS = 1500;
const shift = new Store<string | undefined>(undefined);
let shiftTimer: number | undefined;

export function notePress(): void {
  justPressed.set(true);
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    justPressed.set(false);
  }, DOUBLE_CLICK_MS);
}

/** Rows that move put another's button under a click that was already on its way. `notice` is for whoever makes that click. */
export function noteShift(notice: string): void {
  shift.set(notice);
  clearTimeout(shiftTimer);
  shiftTimer = window.setTimeout(() => {
    shift.set(undefined);
  }, REACTION_MS);
}

export function useShift(): string | undefined {
  return useStore(shift);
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
