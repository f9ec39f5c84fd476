/** `npm run test:full` runs every suite in both modes, at its full size, and with the tests tagged `@slow`. */
export const IS_FULL_RUN = Boolean(process.env.ALL_MODES);

/** CI runs the tests tagged `@slow` too, at the quick size. */
export const RUNS_SLOW_TESTS = IS_FULL_RUN || Boolean(process.env.WITH_SLOW);

/** How many items or random runs a test takes. */
export function sized({ quick, full }: { quick: number; full: number }): number {
  return IS_FULL_RUN ? full : quick;
}
