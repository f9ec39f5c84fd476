import { afterAll, beforeAll, describe } from '@jest/globals';
import { Deployment, MODES } from './deployment.js';
import type { Mode, Options } from './deployment.js';

/** Describes tests that share one deployment, once for each way of running Hookline. */
export function inEachMode(
  options: Options,
  tests: (deployment: Deployment) => void,
  modes: readonly Mode[] = MODES,
): void {
  describe.each([...modes])('%s', (mode) => {
    const deployment = new Deployment(mode, options);
    beforeAll(() => deployment.start());
    afterAll(() => deployment.destroy());
    tests(deployment);
  });
}
