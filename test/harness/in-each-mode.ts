import { afterAll, beforeAll, describe } from '@jest/globals';
import { Deployment, MODES } from './deployment.js';
import type { Mode, Options } from './deployment.js';
import { IS_FULL_RUN } from './full-run.js';

/** The modes that a suite runs in. With `quickly`, that is one mode, except under `npm run test:full`. */
export function modesOf(quickly?: Mode, modes: readonly Mode[] = MODES): Mode[] {
  return quickly && !IS_FULL_RUN ? [quickly] : [...modes];
}

/** Describes tests that share one deployment, once for each way of running Hookline. */
export function inEachMode(
  options: Options & { quickly?: Mode },
  tests: (deployment: Deployment) => void,
  modes: readonly Mode[] = MODES,
): void {
  describe.each(modesOf(options.quickly, modes))('%s', (mode) => {
    // Tests that also run embedded have no use for servers of their own.
    const deployment = new Deployment(mode, { sharesServers: modes.includes('embedded'), ...options });
    beforeAll(() => deployment.start());
    afterAll(() => deployment.destroy());
    tests(deployment);
  });
}
