import { describe, expect, it } from '@jest/globals';
import { blame } from './blame.js';
import type { RunFailure } from './blame.js';

describe("an agent's run", () => {
  const verdict = (failure: Omit<RunFailure, 'step'>) =>
    Object.values(blame({ step: 'run', ...failure })).join(' ');

  /** The messages are those of the real CLIs against a stub provider, and of Codex's source. */
  it.each([
    ['Your workspace is out of credits. Add credits to continue.', 'runner no-credit'],
    ['You hit your spend cap set in your workspace.', 'runner no-credit'],
    ['Quota exceeded. Check your plan and billing details.', 'runner no-credit'],
    ['Selected model is at capacity. Please try a different model.', 'model outage'],
    [
      'Your access token could not be refreshed because your refresh token was already used.',
      'runner signed-out',
    ],
    ['unexpected status 401 Unauthorized: expired, url: http://127.0.0.1:503/v1', 'runner signed-out'],
    ['unexpected status 502 Bad Gateway: Unknown error', 'runner outage'],
    ['Reconnecting... waiting for network (Connection failed: error sending request)', 'runner outage'],
    ['exceeded retry limit, last status: 429 Too Many Requests', 'runner usage-limit'],
    ['You’ve hit your usage limit. Upgrade to Plus to continue using Codex', 'runner usage-limit'],
    ['You’ve hit your usage limit for spark. Switch to another model now', 'model usage-limit'],
    ['You have exhausted your daily quota on this model.', 'model usage-limit'],
    ['[API Error: API key not valid. Please pass a valid API key.]', 'runner signed-out'],
    ['[API Error: exception TypeError: fetch failed sending request]', 'runner outage'],
    ['Prompt is too long', 'conversation'],
    ["Codex ran out of room in the model's context window.", 'conversation'],
    ["400 This model's maximum context length is 128000 tokens.", 'conversation'],
    ['The input token count (1200000) exceeds the maximum number of tokens allowed', 'conversation'],
    ['unexpected status 400 Bad Request: unknown parameter', 'task'],
    ['Reached maximum number of turns (500)', 'task'],
  ])('that says "%s" is blamed on: %s', (message, expected) => {
    expect(verdict({ message })).toBe(expected);
  });

  it.each([
    [{ code: 'authentication_failed' }, 'runner signed-out'],
    [{ code: 'billing_error', status: 400 }, 'runner no-credit'],
    [{ code: 'server_error' }, 'runner outage'],
    [{ code: 'query', status: 529 }, 'runner outage'],
    [{ code: 'rate_limit', isOfModel: true }, 'model usage-limit'],
    [{ code: 'invalid_request', status: 400 }, 'task'],
    [{}, 'task'],
  ])('with the signs %j is blamed on: %s', (signs, expected) => {
    expect(verdict(signs)).toBe(expected);
  });
});
