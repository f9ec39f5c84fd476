import { describe, expect, it } from '@jest/globals';
import { costOf, DEFAULT_CONFIG, DEFAULT_ROLE } from '#contracts';
import type { Blame, Config, Role } from '#contracts';
import type { LeaseOutcome } from '#engine/dispatch';
import { NOTHING_SPENT, spend } from './budget.js';
import { continuationOf } from './run-notes.js';
import { planRun } from './run-plan.js';
import {
  answerQuestion,
  askQuestion,
  cancelSession,
  finishRun,
  GRACE_MS,
  mustStop,
  noteFinalMove,
} from './session-decisions.js';
import type { Refusal } from './session-decisions.js';
import type { SessionChange, SessionStart } from './session-facts.js';
import { evolveSession, startSession } from './session.js';
import { evolveLimits, learnFromRun, TRIAL_MS } from './usage-limits.js';
import type { UsageLimits } from './usage-limits.js';

const MINUTE = 60_000;
const TOMORROW = 24 * 60 * MINUTE;
const iso = (time: number) => new Date(time).toISOString();

const costing = (costUsd: number) => ({ usage: { costUsd } });
const FAILED: LeaseOutcome = { status: 'failed', error: 'exit 1' };
const SUCCEEDED: LeaseOutcome = { status: 'succeeded' };
const atLimit = (until?: number): LeaseOutcome => ({
  ...FAILED,
  postponed: true,
  output: {
    blame: { on: 'runner', cause: 'usage-limit' },
    usageLimit: until === undefined ? {} : { until: iso(until) },
  },
});
const blamedOn = (blame: Blame): LeaseOutcome => ({ ...FAILED, output: { blame, conversationId: 'c1' } });

/** Sessions of one role and root event, which share a clock, the budgets and the runners' limits. */
function sessionsOf(settings: Partial<Role> = {}, limits: Partial<Config['limits']> = {}) {
  const role = { ...DEFAULT_ROLE, runner: 'claude', ...settings };
  const config = {
    ...DEFAULT_CONFIG,
    roles: { impl: role },
    limits: { ...DEFAULT_CONFIG.limits, ...limits },
  };
  const shared = {
    now: 0,
    sharers: { given: [] as number[], expected: 0 },
    limits: new Map() as UsageLimits,
    spent: { root: NOTHING_SPENT, day: NOTHING_SPENT },
  };

  const create = (data: Partial<SessionStart['data']> = {}) => {
    const identity = { sessionId: 's', role: 'impl' };
    const start = { ...identity, taskId: 'a', context: {}, variables: {}, ...data };
    let state = startSession({ type: 'session:created', data: start, time: iso(shared.now) });
    const record = (change: SessionChange) => {
      const fact = { ...change, time: iso(shared.now) };
      const { root, day } = shared.spent;
      state = evolveSession(state, fact);
      shared.limits = evolveLimits(shared.limits, fact);
      shared.spent = { root: spend(root, fact, 'root'), day: spend(day, fact, 'day') };
    };
    const decided = (facts: SessionChange[] | Refusal) => {
      if (!('refusal' in facts)) facts.forEach(record);
      return facts;
    };
    const plan = (predecessor?: string) => {
      for (;;) {
        const next = planRun(state, start, {
          ...shared,
          sharers: { root: shared.sharers, day: shared.sharers },
          config,
          tomorrow: TOMORROW,
          predecessor,
        });
        if (!next.change) return next;
        record(next.change);
      }
    };
    const run = () => {
      const { runner, model, budgetUsd } = plan();
      if (runner === undefined) throw new Error(`it may not run, and is ${state.session.status}`);
      const attempt = (state.hold?.attempt ?? 0) + 1;
      const claim = { action: 0, attempt, worker: 'w', nonce: 'n' };
      const type = attempt === 1 ? 'session:started' : 'session:resumed';
      record({ type, data: { ...identity, runner, model, claim, budgetUsd } });
    };
    const end = (outcome: LeaseOutcome) => {
      learnFromRun(shared.limits, state, outcome, shared.now).forEach(record);
      record(finishRun(state, outcome, start, role));
      return state.session.status;
    };
    return {
      ...{ record, plan, run, end, identity },
      state: () => state,
      runTo: (outcome: LeaseOutcome) => {
        run();
        return end(outcome);
      },
      ask: (text: string) => decided(askQuestion(state, { questionId: text, text })),
      answer: (question: string, text: string) => decided(answerQuestion(state, question, text)),
      move: () => {
        record(noteFinalMove(state));
      },
    };
  };
  return { shared, create };
}

describe('a usage limit', () => {
  it('parks every session of its runner until the reset, and then lets one try first', () => {
    const { shared, create } = sessionsOf({ retry: 0 }, { agentStarts: 2 });
    const [first, second] = [create(), create()];
    first.runTo(atLimit(5 * MINUTE));
    for (const session of [first, second]) {
      expect(session.plan().notBefore).toBe(5 * MINUTE);
      expect(session.state().session).toMatchObject({ status: 'parked', until: iso(5 * MINUTE) });
    }

    shared.now = 5 * MINUTE;
    first.run();
    expect(second.plan().notBefore).toBe(shared.now + TRIAL_MS);
    first.end(SUCCEEDED);
    expect(second.plan().runner).toBe('claude');
    expect([first.state().retries, shared.spent.root.starts]).toEqual([0, 1]);
  });

  it('with no known reset backs off from a minute to half an hour', () => {
    const { shared, create } = sessionsOf();
    const session = create();
    const waits = Array.from({ length: 7 }, () => {
      session.runTo(atLimit());
      const wait = (session.plan().notBefore ?? 0) - shared.now;
      shared.now += wait;
      return wait / MINUTE;
    });
    expect(waits).toEqual([1, 2, 4, 8, 16, 30, 30]);
  });

  it('counts once for runs that meet it together', () => {
    const { create } = sessionsOf();
    const sessions = [create(), create(), create()];
    for (const session of sessions) session.run();
    for (const session of sessions) session.end(atLimit());
    expect(create().plan().notBefore).toBe(MINUTE);
  });

  it('is not ended by a run that began before it', () => {
    const { create } = sessionsOf();
    const earlier = create();
    earlier.run();
    create().runTo(atLimit(MINUTE));
    earlier.end(SUCCEEDED);
    expect(create().plan().notBefore).toBe(MINUTE);
  });

  it('hands over to the fallback, and parks until the earlier reset once both are limited', () => {
    const { create } = sessionsOf({ fallback: 'codex' });
    const session = create();
    session.runTo(atLimit(9 * MINUTE));
    expect(session.plan().runner).toBe('codex');
    expect(create({ call: { runner: 'claude' } }).plan().notBefore).toBe(9 * MINUTE);
    session.runTo(atLimit(4 * MINUTE));
    expect(session.plan().notBefore).toBe(4 * MINUTE);
  });
});

describe("a failure that is not the task's", () => {
  it.each(['signed-out', 'no-credit', 'outage'] as const)('backs off with no retry used: %s', (cause) => {
    const { shared, create } = sessionsOf({ retry: 0 });
    const session = create();
    const waits = Array.from({ length: 7 }, () => {
      session.runTo(blamedOn({ on: 'runner', cause }));
      const wait = (session.plan().notBefore ?? 0) - shared.now;
      shared.now += wait;
      return wait / 1000;
    });
    expect(waits).toEqual([10, 20, 40, 80, 160, 300, 300]);
    expect(session.state()).toMatchObject({ retries: 0, notes: { history: [expect.any(String)] } });
    session.runTo(SUCCEEDED);
    expect(shared.limits.size).toBe(0);
  });

  it("parks only the runs of a model that is at its limit, and no other model's run ends that", () => {
    const { shared, create } = sessionsOf({ model: 'opus' });
    create().runTo(blamedOn({ on: 'model', cause: 'usage-limit' }));
    expect(create({ call: { model: 'sonnet' } }).runTo(SUCCEEDED)).toBe('completed');
    expect(create().plan().notBefore).toBe(MINUTE);
    shared.now = MINUTE;
    create().runTo(SUCCEEDED);
    expect(shared.limits.size).toBe(0);
  });

  it('leaves a conversation that is too long, and fails when new ones overflow too', () => {
    const session = sessionsOf({ retry: 0 }).create();
    const statuses = [1, 2, 3].map(() => session.runTo(blamedOn({ on: 'conversation' })));
    expect(statuses).toEqual(['waiting', 'waiting', 'failed']);
    expect(continuationOf(session.state().notes, 'claude')?.conversation).toBeUndefined();
  });
});

describe('a run that does not succeed', () => {
  const SHUT_DOWN: LeaseOutcome = { status: 'interrupted' };
  const LAPSED: LeaseOutcome = { status: 'interrupted', lapsed: true };

  it.each<[string, Partial<SessionStart['data']>, LeaseOutcome, string]>([
    ["a task's session ends, for a successor to take over", {}, FAILED, 'failed'],
    ['one whose worker died does too', {}, LAPSED, 'failed'],
    ['one whose worker was shut down goes on', {}, SHUT_DOWN, 'waiting'],
    ['one that an action waits for goes on', { awaited: true }, FAILED, 'waiting'],
    ['one with no task goes on', { taskId: undefined }, FAILED, 'waiting'],
    ['a call is never repeated', { call: {}, awaited: true }, SHUT_DOWN, 'failed'],
  ])('%s', (_, data, outcome, status) => {
    expect(sessionsOf({ retry: 1 }).create(data).runTo(outcome)).toBe(status);
  });

  it('uses a retry, unless it was a clean stop', () => {
    const session = sessionsOf({ retry: 1 }).create({ taskId: undefined });
    const statuses = [SHUT_DOWN, FAILED, SHUT_DOWN, FAILED].map(session.runTo);
    expect(statuses).toEqual(['waiting', 'waiting', 'waiting', 'failed']);
  });

  it('is not followed by another once the task is moved, or the session cancelled', () => {
    const { create } = sessionsOf();
    const [moved, cancelled] = [create(), create()];
    for (const session of [moved, cancelled]) session.run();
    moved.move();
    cancelled.record(cancelSession(cancelled.state()));
    expect([moved.end(SHUT_DOWN), cancelled.end(atLimit())]).toEqual(['failed', 'cancelled']);
  });

  it('leaves its conversation to the same runner, and its history to any', () => {
    const session = sessionsOf().create();
    session.runTo({ ...SHUT_DOWN, output: { conversationId: 'c1', conversationUsage: { costUsd: 1 } } });
    session.runTo(SHUT_DOWN);
    const { notes } = session.state();
    expect(continuationOf(notes, 'claude')?.conversation).toEqual({ id: 'c1', usage: { costUsd: 1 } });
    expect(continuationOf(notes, 'codex')).toEqual({
      reason: expect.stringContaining('restart of Hookline'),
      history: [expect.stringContaining('A run on claude')],
    });
  });
});

describe('a question', () => {
  const asking = () => {
    const session = sessionsOf().create();
    session.run();
    session.ask('Why?');
    return session;
  };

  it('keeps its session from running until the answer, which outlasts a run that is cut short', () => {
    const session = asking();
    expect(session.end(SUCCEEDED)).toBe('waiting');
    expect(session.plan().waitsFor?.text).toContain('hookline answer');
    session.answer('Why?', 'Because.');
    session.runTo({ status: 'interrupted' });
    expect(continuationOf(session.state().notes, 'claude')?.reason).toContain('The answer: Because.');
  });

  it('that is answered before its run ends still leads to another run', () => {
    const session = asking();
    session.answer('Why?', 'Because.');
    expect([session.end(SUCCEEDED), session.plan().runner]).toEqual(['waiting', 'claude']);
  });

  it('is open alone, and is answered once', () => {
    const session = asking();
    expect(session.ask('Why?')).toEqual([]);
    expect(session.ask('How?')).toEqual({ refusal: expect.stringContaining('it has asked "Why?"') });
    session.answer('Why?', 'Because.');
    expect(session.answer('Why?', 'No.')).toEqual({ refusal: 'that question is no longer open' });
  });

  it('stops an agent that does not end its turn', () => {
    const state = asking().state();
    expect([GRACE_MS - 1, GRACE_MS].map((time) => mustStop(state, iso(time)))).toEqual([false, true]);
  });

  it('is closed when its session moves the task, so that no author is started again on a task in review', () => {
    const [running, ended] = [asking(), asking()];
    running.move();
    expect(running.state().session.question).toBeUndefined();
    expect(running.ask('How?')).toEqual({ refusal: expect.stringContaining('has moved its task') });
    expect(running.end(SUCCEEDED)).toBe('completed');

    ended.end(SUCCEEDED);
    ended.move();
    expect(ended.state().session).toMatchObject({ status: 'completed', question: undefined });
  });
});

describe('the budget', () => {
  it('gives each run half of what is left of the tighter limit', () => {
    const { create } = sessionsOf({}, { agentCost: 5, dailyCost: 0.3 });
    create().runTo({ ...SUCCEEDED, output: costing(0.1) });
    expect(create().plan().budgetUsd).toBe(0.1);
  });

  it.each([0, 4])(
    'gives runs that are under way together no more than is left, with %i expected',
    (expected) => {
      const { shared, create } = sessionsOf({}, { dailyCost: 5 });
      const { given } = Object.assign(shared.sharers, { expected });
      for (let run = 0; run < 20; run++) given.push(create().plan().budgetUsd ?? Infinity);
      expect(given.reduce((a, b) => a + b)).toBeLessThanOrEqual(5);
      expect(Math.min(...given)).toBeGreaterThan(0.005);
    },
  );

  it('holds a run that used it up, with no retry spent, until a release', () => {
    const session = sessionsOf({ retry: 0 }, { agentCost: 1 }).create();
    session.runTo({ ...FAILED, output: costing(1.25) });
    expect(session.plan().lacks).toContain('$1.25 (limits.agentCost)');
    session.record({ type: 'session:released', data: session.identity });
    expect(session.plan().budgetUsd).toBe(0.5);
  });

  it('of a day holds new sessions until the next', () => {
    const { shared, create } = sessionsOf({}, { dailyCost: 1 });
    create().runTo({ ...SUCCEEDED, output: costing(1) });
    const session = create();
    expect(session.plan().notBefore).toBe(TOMORROW);
    expect(session.state().session).toMatchObject({ status: 'held', until: iso(TOMORROW) });
    shared.spent.day = NOTHING_SPENT;
    expect(session.plan().runner).toBe('claude');
  });

  it('counts each run of a session once, even if the session is cancelled between runs', () => {
    const { shared, create } = sessionsOf();
    const session = create();
    for (const cost of [0.25, 0.5]) session.runTo({ status: 'interrupted', output: costing(cost) });
    session.record(cancelSession(session.state()));
    expect(shared.spent.root).toEqual({ starts: 1, cost: 0.75 });
    expect(costOf([session.state().session])).toEqual({ usd: 0.75, atLeast: false });
  });

  it('has a total that is "at least" when a run reported no cost', () => {
    const session = sessionsOf().create();
    session.runTo({ status: 'interrupted' });
    session.runTo({ ...SUCCEEDED, output: costing(0.5) });
    expect(costOf([session.state().session])).toEqual({ usd: 0.5, atLeast: true });
  });
});

it('does not run a session while the one that it replaces has not ended', () => {
  expect(sessionsOf().create().plan('older')).toEqual({
    waitsFor: { code: 'order', text: expect.stringContaining('older') },
  });
});
