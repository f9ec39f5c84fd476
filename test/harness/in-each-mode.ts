import { afterAll, beforeAll, describe } from '@jest/globals';
import { Deployment, MODES } from './deployment.js';
import type { Mode, Options } from './deployment.js';

/** Describes tests that share one deployment, once for each way of running Hookline. With `quickly`, that is only so under `npm run test:full`. */
export function inEachMode(
  options: Options & { quickly?: 'embedded' },
  tests: (deployment: Deployment) => void,
  modes: readonly Mode[] = MODES,
): void {
  const chosen = options.quickly && !process.env.ALL_MODES ? [options.quickly] : modes;
  describe.each([...chosen])('%s', (mode) => {
    // Tests that also run embedded have no use for servers of their own.
    const deployment = new Deployment(mode, { sharesServers: modes.includes('embedded'), ...options });
    beforeAll(() => deployment.start());
    afterAll(() => deployment.destroy());
    tests(deployment);
  });
}
