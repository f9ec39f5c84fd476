import { jest } from '@jest/globals';

/** Has a second pass at each look at the clock, so that the GitHub client in this process never waits between writes. */
export function skipPausesBetweenWrites(): { mockRestore(): void } {
  let time = -1e12;
  return jest.spyOn(performance, 'now').mockImplementation(() => (time += 1000));
}
