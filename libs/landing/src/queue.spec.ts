import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import type { JsonObject, Landing } from '#contracts';
import type { LandingStep, VerifyResult } from './steps.js';
import { EMPTY_QUEUE, entriesOf, nextRun } from './queue.js';
import type { QueueEntry, QueueRun } from './queue.js';
import { afterRun } from './run-results.js';

/**
 * A model of a repository and of the git worker. A commit is the list of the changes in it, and a change's name says
 * what it does: `bad` fails verify until `mend` follows it, `rename` and `call` fail together, and two `edit`s conflict.
 * The remote refuses `big`, and the user's uncommitted file is in the way of `dirty`.
 */
class World {
  target = 'start';
  waiting: QueueEntry[] = [];
  state = EMPTY_QUEUE;
  running?: QueueRun;
  isPaused = false;
  isDirty = false;
  isWorkerBroken = false;
  settings = 'first';
  /** The runs of verify that fail by chance, counted from 0. */
  unlucky: number[] = [];
  refusesAll = false;
  checkSince?: string;
  readonly findings: string[] = [];
  /** What each run of verify was given. */
  readonly verified: string[] = [];
  readonly landed: string[] = [];
  readonly rejected = new Map<string, string | undefined>();
  private readonly landing: Landing;
  private readonly passed = new Set<string>();
  private clock = 0;

  constructor(batch = 4) {
    this.landing = {
      into: 'main',
      verify: [{ command: 'npm test', timeout: 1, retry: 0 }],
      strategy: 'merge',
      batch,
      push: false,
    };
  }

  approve(...subjects: string[]) {
    for (const subject of subjects)
      this.waiting.push({ subject, title: subject, commit: subject, queuedAt: this.now() });
    return this;
  }

  /** A task whose target is being moved is locked, so it cannot be withdrawn. */
  withdraw(index: number) {
    const entry = this.waiting[index % this.waiting.length];
    const isLocked =
      this.running?.step.step === 'move' &&
      entriesOf(this.running).some(({ subject }) => subject === entry?.subject);
    if (!isLocked) this.waiting = this.waiting.filter((each) => each !== entry);
  }

  commit(change: string) {
    this.target += ` ${change}`;
    return this;
  }

  /** Chooses a step, or runs the one that was chosen. Returns false when there is nothing to do. */
  tick(isTimeUp = false) {
    if (this.running) {
      this.finish(this.running);
      this.running = undefined;
      return true;
    }
    const { obstacle } = this.state;
    const isObstacleOver =
      isTimeUp ||
      (obstacle !== undefined && obstacle.kind !== 'error' && obstacle.base !== this.target) ||
      (obstacle?.kind === 'uncommitted-work' && !this.isDirty);
    const released = (this.state.held ?? []).flatMap(({ entry, obstacle: { kind } }) =>
      isTimeUp || (kind === 'uncommitted-work' && !this.isInTheWay(entry.subject)) ? entry.subject : [],
    );
    const { waiting, landing, settings, isPaused, checkSince } = this;
    const run = nextRun(this.state, {
      target: 'main',
      waiting,
      landing,
      settings,
      isPaused,
      isObstacleOver,
      released,
      checkSince,
    });
    // A run is stored as JSON.
    this.running = run && (JSON.parse(JSON.stringify(run)) as QueueRun);
    if (isPaused) expect(run?.step.step ?? 'update').toBe('update');
    return run !== undefined;
  }

  drain() {
    for (let ticks = 0; this.tick(); ticks++) expect(ticks).toBeLessThan(1000);
    return this;
  }

  private finish(run: QueueRun) {
    const result = this.isWorkerBroken
      ? { error: 'there is no branch main' }
      : { output: this.perform(run.step) };
    const { state, verdicts } = afterRun(run, { executionId: 'E', time: this.now(), ...result });
    this.state = state;
    for (const { entry, verb, reason, findings = [] } of verdicts) {
      this.findings.push(...findings.map(({ kind, detail }) => `${kind} ${detail}`));
      const index = this.waiting.findIndex(({ queuedAt }) => queuedAt === entry.queuedAt);
      if (verb === 'land') expect(index).not.toBe(-1);
      if (index < 0) continue;
      this.waiting.splice(index, 1);
      if (verb === 'land') this.landed.push(entry.subject);
      else this.rejected.set(entry.subject, reason);
    }
  }

  private perform(step: LandingStep): JsonObject {
    if (step.step === 'verify') return this.verify(step.entries.map(({ subject }) => subject));
    if (step.step !== 'move') return {};
    expect(this.passed).toContain(step.candidate);
    if (step.base !== this.target) return { result: 'outdated' };
    const reason = 'a.txt has uncommitted changes';
    const obstructed = (step.commits ?? []).filter((commit) =>
      this.isInTheWay(commit.split(' ').at(-1) ?? ''),
    );
    if (obstructed.length > 0)
      return {
        result: 'obstructed',
        reason,
        ofCommits: Object.fromEntries(obstructed.map((each) => [each, reason])),
      };
    if (this.refusesAll || step.candidate.slice(step.base.length).includes('big'))
      return { result: 'refused', reason: 'declined' };
    this.target = step.candidate;
    return { result: 'moved' };
  }

  private isInTheWay(subject: string) {
    return this.isDirty || subject === 'dirty';
  }

  private verify(subjects: string[]): VerifyResult {
    const result: VerifyResult = { base: this.target, candidate: this.target, merged: [], conflicts: [] };
    for (const subject of subjects) {
      if (subject.startsWith('edit') && result.candidate.includes('edit')) {
        if (result.base.includes('edit')) result.conflicts.push({ subject, files: ['a.txt'] });
        continue;
      }
      result.candidate += ` ${subject}`;
      result.merged.push({ subject, commitHash: result.candidate });
    }
    if (subjects.length > 0 && result.merged.length === 0) return result;
    this.verified.push(subjects.join(' '));
    result.tree = result.candidate;
    if (!passes(result.candidate) || this.unlucky.includes(this.verified.length - 1))
      return { ...result, failure: { command: 'npm test', error: 'exit 1', output: '1 failed' } };
    this.passed.add(result.candidate);
    return result;
  }

  private now() {
    return new Date(this.clock++).toISOString();
  }
}

function passes(commit: string) {
  const sinceMend = commit.slice(Math.max(0, commit.lastIndexOf('mend')));
  return !sinceMend.includes('bad') && !(sinceMend.includes('rename') && sinceMend.includes('call'));
}

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `ok${index}`);

it('verifies the tasks that wait in batches, and lands them in order', () => {
  const world = new World(2).approve('a', 'b', 'c').drain();
  expect(world).toMatchObject({ verified: ['a b', 'c'], landed: ['a', 'b', 'c'], target: 'start a b c' });
});

it('halves a failed batch until the culprit is alone, and blames it only once the target has passed and it has failed again', () => {
  const world = new World().approve('a', 'rename', 'call', 'd').drain();
  expect(world.verified).toEqual(['a rename call d', 'a rename', 'call', '', 'call', 'd']);
  expect(world.landed).toEqual(['a', 'rename', 'd']);
  expect(world.rejected.get('call')).toMatch(
    /fails verify.*"npm test": exit 1\n1 failed\n.*executions show E/s,
  );
});

it('needs 5 runs for 40 tasks in batches of 8, and at most 12 wherever one bad task stands', () => {
  expect(new World(8).approve(...numbered(40)).drain().verified).toHaveLength(5);
  for (let index = 0; index < 40; index++) {
    const world = new World(8).approve(...numbered(40).with(index, 'bad')).drain();
    expect(world.landed).toHaveLength(39);
    expect(world.verified.length).toBeLessThanOrEqual(12);
  }
});

it('sends back a task that conflicts, and names the files', () => {
  const world = new World().approve('edit1', 'edit2', 'c').drain();
  expect(world.landed).toEqual(['edit1', 'c']);
  expect(world.rejected.get('edit2')).toContain('merge conflict with main in a.txt');
});

it('does not blame a task for a conflict with one that then fails', () => {
  expect(new World().approve('edit-bad', 'edit2').drain().landed).toEqual(['edit2']);
});

it('blames nobody while the target fails by itself, and goes on when it moves', () => {
  const world = new World().commit('bad').approve('a', 'b').drain();
  expect(world).toMatchObject({
    landed: [],
    rejected: new Map(),
    state: { obstacle: { kind: 'failing-target' } },
  });
  expect(world.commit('mend').drain().landed).toEqual(['a', 'b']);
});

it('lands a task that mends the target, and then those that waited', () => {
  const world = new World().commit('bad').approve('a', 'b').drain();
  expect(world.approve('mend').drain().landed).toEqual(['mend', 'a', 'b']);
});

it('verifies again when someone commits to the target meanwhile', () => {
  const world = new World().approve('call');
  world.tick();
  world.tick();
  expect(world.commit('rename').drain()).toMatchObject({ landed: [], target: 'start rename' });
});

it('waits for uncommitted work that is in the way, and then lands without verifying again', () => {
  const world = Object.assign(new World(), { isDirty: true }).approve('a').drain();
  expect(world).toMatchObject({ landed: [], state: { held: [{ obstacle: { kind: 'uncommitted-work' } }] } });
  expect(Object.assign(world, { isDirty: false }).drain()).toMatchObject({ landed: ['a'], verified: ['a'] });
});

it.each([
  [['a'], [0]],
  [['a'], [0, 1]],
  [['a'], [0, 1, 2, 3]],
  [['a', 'b', 'c'], [0]],
])('lands %j although the runs %j fail by chance, and names the flaky command', (subjects, unlucky) => {
  const world = Object.assign(new World(), { unlucky })
    .approve(...subjects)
    .drain();
  while (world.tick(true)) world.drain();
  expect(world).toMatchObject({ landed: subjects, findings: ['flaky-command npm test'] });
});

it('tries a failing target again within seconds, then less often, and tells a person at the third failure', () => {
  const world = Object.assign(new World(), { checkSince: '0' }).commit('bad');
  const seen = [0, 1, 2].map(() => {
    world.tick(true);
    const { retryAt = '', mayPass } = world.drain().state.obstacle ?? {};
    return [Math.round(Date.parse(retryAt) / 1000), mayPass];
  });
  expect(seen).toEqual([
    [2, true],
    [4, true],
    [8, false],
  ]);
});

it('verifies the target once while the first agents work', () => {
  expect(Object.assign(new World(), { checkSince: '0' }).drain().approve('a').drain().verified).toEqual([
    '',
    'a',
  ]);
});

it("lands the others past a task that meets the user's file", () => {
  const world = new World().approve('a', 'dirty', 'b').drain().approve('c').drain();
  expect(world).toMatchObject({
    landed: ['a', 'b', 'c'],
    verified: ['a dirty b', 'a b', 'c'],
    waiting: [{ subject: 'dirty' }],
  });
});

it.each([0, 1, 2, 3])(
  'halves a batch that the remote refuses, and sends back the task at place %d',
  (index) => {
    const world = new World().approve(...numbered(4).with(index, 'big')).drain();
    world.tick(true);
    expect(world.drain().landed).toHaveLength(3);
    expect(world.rejected.get('big')).toContain('The remote refuses its commit');
  },
);

it('blames nobody while the remote refuses every push', () => {
  const world = Object.assign(new World(), { refusesAll: true }).approve('a', 'b').drain();
  for (const refusesAll of [true, true, false]) {
    Object.assign(world, { refusesAll }).tick(true);
    world.drain();
  }
  expect(world).toMatchObject({ landed: ['b', 'a'], rejected: new Map() });
});

it('waits longer after each step that cannot be run, and blames nobody', () => {
  const world = Object.assign(new World(), { isWorkerBroken: true }).approve('a');
  const waits = [0, 1, 2].map(() => {
    world.tick(true);
    return Math.round(Date.parse(world.drain().state.obstacle?.retryAt ?? '') / 1000);
  });
  expect(waits).toEqual([2, 4, 8]);
  expect(world.rejected.size).toBe(0);
});

it('moves the target only to a commit that passed, with tasks that still wait, whatever happens meanwhile', () => {
  const change = fc.constantFrom('ok', 'ok', 'ok', 'bad', 'mend', 'rename', 'call', 'edit');
  const happening = fc.oneof(
    { weight: 12, arbitrary: fc.boolean().map((isTimeUp) => (world: World) => world.tick(isTimeUp)) },
    {
      weight: 4,
      arbitrary: change.map((kind) => (world: World, index: number) => world.approve(`${kind}-${index}`)),
    },
    change.map((kind) => (world: World) => world.commit(kind)),
    fc.nat().map((index) => (world: World) => {
      world.withdraw(index);
    }),
    fc
      .tuple(fc.constantFrom('isPaused', 'isDirty', 'isWorkerBroken'), fc.constantFrom(true, false, false))
      .map(
        ([key, value]) =>
          (world: World) =>
            Object.assign(world, { [key]: value }),
      ),
    fc
      .constantFrom('first', 'second')
      .map((settings) => (world: World) => Object.assign(world, { settings })),
  );
  const seen = { landed: 0, rejected: 0 };
  const property = fc.property(
    fc.integer({ min: 1, max: 8 }),
    fc.array(happening, { minLength: 30, maxLength: 200 }),
    (batch, happenings) => {
      const world = new World(batch);
      for (const [index, happen] of happenings.entries()) happen(world, index);

      Object.assign(world, { isPaused: false, isDirty: false, isWorkerBroken: false })
        .commit('mend')
        .drain()
        .tick(true);
      expect(world.drain().waiting).toEqual([]);
      expect(passes(world.target)).toBe(true);
      expect(world.target.split(' ').filter((each) => each.includes('-'))).toEqual(world.landed);
      expect([...world.rejected.keys()].filter((subject) => /^(ok|mend)/.test(subject))).toEqual([]);
      seen.landed += world.landed.length;
      seen.rejected += world.rejected.size;
    },
  );
  fc.assert(property, { seed: 16, numRuns: 300 });
  expect(Math.min(seen.landed, seen.rejected)).toBeGreaterThan(300);
});
