import { afterEach, beforeEach, expect, it, jest } from '@jest/globals';
import { AwakeTimer } from './awake-timer.js';

let asleep = 0;
const expired = jest.fn();

beforeEach(() => {
  jest.useFakeTimers({ doNotFake: ['performance'] });
  jest.spyOn(performance, 'now').mockImplementation(() => jest.now() + asleep);
  expired.mockClear();
});
afterEach(() => {
  jest.useRealTimers();
});

function expiresAfter(ms: number) {
  jest.advanceTimersByTime(ms - 250);
  expect(expired).not.toHaveBeenCalled();
  jest.advanceTimersByTime(500);
  expect(expired).toHaveBeenCalledTimes(1);
}

it('does not count a sleep', () => {
  new AwakeTimer(35_000, expired);
  jest.advanceTimersByTime(2000);
  asleep += 40_000;
  expiresAfter(33_000);
});

it('counts from its last restart', () => {
  const timer = new AwakeTimer(5000, expired);
  jest.advanceTimersByTime(4000);
  timer.restart();
  expiresAfter(5000);
});

it('stays cleared after a restart', () => {
  const timer = new AwakeTimer(5000, expired);
  timer.clear();
  timer.restart();
  jest.advanceTimersByTime(60_000);
  expect(expired).not.toHaveBeenCalled();
});
