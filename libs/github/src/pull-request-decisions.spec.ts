import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import type { JsonObject, Landing } from '#contracts';
import type { TaskEntry } from '#tasks';
import type { Task } from '#tasks/api';
import { describeWait } from '../../attention/src/wait-wording.js';
import { decideOnPullRequest } from './pull-request-decisions.js';
import type { PullRequestContext, PullRequestDecision } from './pull-request-moves.js';
import { afterPullRequestStep } from './pull-request-results.js';
import { NO_PULL_REQUEST, pullRequestQuery, withTask } from './pull-request-state.js';
import type { PullRequestState } from './pull-request-state.js';
import type { MergeReadiness, PullRequestReport, UnmetRules } from './reads.js';
import { waitOnPullRequest } from './wait-on-pull-request.js';

const LANDING: Landing = {
  into: 'main',
  verify: [],
  strategy: 'merge',
  batch: 4,
  push: false,
  via: 'pull-request',
};
const VERIFY = [{ command: 'npm test', timeout: 1, retry: 0 }];
const PULL = { repository: 'acme/shop', number: 7, url: 'URL' };
const FAILED = { name: 'test', state: 'failed', details: 'the log' } as const;
const FAILURE = { command: 'npm test', error: 'exit 1', output: '' };

/** One task, whose approved commit `a` is on an open pull request that is ready to merge. */
class Scenario {
  state: PullRequestState = NO_PULL_REQUEST;
  task = { id: 't', title: 'T', body: '', metadata: {}, status: 'landing', commitHash: 'a' } as Task;
  report: PullRequestReport = { isOpen: true, head: 'a', baseBranch: 'main' };
  readiness: MergeReadiness = {
    base: 'tip',
    mergeState: 'clean',
    hasChecks: true,
    checks: [],
    changeRequests: [],
    remarks: [],
    forbidden: [],
    reviewers: [],
  };
  context: Partial<PullRequestContext> = {};
  minutes = 0;
  private moves = 0;
  private decision!: PullRequestDecision;

  constructor(
    readiness: Partial<MergeReadiness> = {},
    private readonly landing: Partial<Landing> = {},
  ) {
    Object.assign(this.readiness, readiness);
    this.look();
    this.ends({ result: 'published', head: 'a', ...PULL });
  }

  move(change: Partial<Task> = {}): this {
    Object.assign(this.task, change);
    this.moves++;
    return this;
  }

  look(): PullRequestDecision {
    const { task, entry, report } = this;
    const waiting = { subject: 't', title: 'T', commit: task.commitHash ?? '', queuedAt: entry.movedAt };
    const state = withTask(this.state, entry, task.status === 'landing' ? waiting : undefined);
    const query = pullRequestQuery(state);
    const isRead = report.isOpen && query?.head === report.head && !report.queue?.isIn;
    this.decision = decideOnPullRequest(state, {
      ...{
        task,
        movedAt: entry.movedAt,
        target: 'main',
        landing: { ...LANDING, ...this.landing },
        settings: '',
        now: this.now,
      },
      ...{ isHeld: false, isPaused: false, isTurnFree: true, isObstacleOver: false, ...this.context },
      report: query && { ...report, readiness: isRead ? this.readiness : undefined },
    });
    this.state = JSON.parse(JSON.stringify(this.decision.state)) as PullRequestState;
    return this.decision;
  }

  /** Ends the step that was chosen last, with an output or an error. */
  ends(result: JsonObject | string = {}): this {
    const { step } = this.decision;
    if (!step) throw new Error('no step was chosen');
    const ending = typeof result === 'string' ? { error: result } : { output: result };
    this.state = afterPullRequestStep(
      { step, state: this.state },
      { executionId: 'x', time: this.now, ...ending },
    );
    return this;
  }

  /** Runs the next step, which must be of this kind. */
  runs(step: object, result?: JsonObject | string): this {
    expect(this.look().step).toMatchObject(step);
    return this.ends(result);
  }

  waits() {
    expect(this.look().step).toBeUndefined();
    const wait = waitOnPullRequest(this.entry, { state: this.state }, this.context.isPaused ?? false);
    return describeWait(wait, this.task);
  }

  private get entry(): TaskEntry {
    return { task: this.task, movedAt: String(this.moves) } as TaskEntry;
  }

  private get now(): string {
    return new Date(this.minutes * 60_000).toISOString();
  }
}

const verified = (base: string, failure?: JsonObject) => ({
  base,
  candidate: 'c',
  merged: [{ subject: 't', commitHash: 'c' }],
  conflicts: [],
  failure,
});

const blocked = (unmet: Partial<UnmetRules>): Partial<MergeReadiness> => ({
  mergeState: 'blocked',
  unmet: { checks: [], needsApproval: false, hasOpenThreads: false, hasMergeQueue: false, ...unmet },
});

describe('waiting', () => {
  it('gives one that is only blocked by a merge queue to that queue', () => {
    expect(new Scenario(blocked({ hasMergeQueue: true })).look().step?.step).toBe('merge');
  });

  it.each<[Partial<MergeReadiness>, string, boolean]>([
    [{ checks: [{ name: 'test', state: 'pending' }] }, 'waits for its checks: test', false],
    [{ hasChecks: false }, 'waits for its checks to appear', false],
    [{ mergeState: 'unknown' }, 'waits for GitHub to work out', false],
    [{ checks: [{ name: 'test', state: 'stopped' }] }, 'has checks that were cancelled', true],
    [{ checks: [{ ...FAILED, failsOnTarget: true }] }, 'fails checks that main fails too', true],
    [{ reviewers: ['zoe'] }, 'waits for a review by zoe', true],
    [{ changeRequests: [{ id: 1, reviewer: 'zoe' }] }, 'waits for a review by zoe', true],
    [
      { checks: [{ ...FAILED, isRunningOnTarget: true }] },
      'fails test, and waits to see whether main',
      false,
    ],
    [
      { mergeState: 'unstable', hasHiddenChecks: true },
      'has a check that has not passed, and that this token',
      false,
    ],
    [
      { forbidden: ['merge'] },
      'cannot be merged: GitHub allows no merge commit on main; allow that, or set landing.strategy to squash',
      true,
    ],
    [blocked({}), 'waits for something that the rules of main require', false],
    [blocked({ checks: ['build'] }), 'waits for required checks that have not reported: build', false],
    [blocked({ needsApproval: true, hasMergeQueue: true }), 'waits for an approving review', true],
    [blocked({ hasOpenThreads: true }), 'waits for its open threads', true],
    [{ mergeState: 'draft' }, 'is a draft', true],
  ])('says what %j waits for, and stores it once', (readiness, text, needsPerson) => {
    const pull = new Scenario(readiness);
    expect(pull.waits()).toMatchObject({
      text: expect.stringContaining(`URL ${text}`),
      needsPerson,
      url: 'URL',
    });
    const stored = JSON.stringify(pull.state);
    pull.readiness.base = 'moved';
    if (readiness.mergeState === undefined) pull.readiness.mergeState = 'unknown';
    expect(JSON.stringify(pull.look().state)).toBe(stored);
  });

  it('merges one with no checks after a minute, and tells of checks that never end', () => {
    const [bare, stuck] = [
      new Scenario({ hasChecks: false }),
      new Scenario({ checks: [{ name: 'test', state: 'pending' }] }),
    ];
    [bare.minutes, stuck.minutes] = [1, 360];
    expect([bare.look().step?.step, stuck.waits().needsPerson]).toEqual(['merge', true]);
  });

  it("merges one that nothing tests only with a person's approval, or with verify: none", () => {
    const byAgent = (landing?: Partial<Landing>, hasChecks = false) => {
      const pull = new Scenario({ hasChecks }, landing);
      pull.task.approvedBy = 'agent';
      pull.minutes = 1;
      return pull;
    };
    const pull = byAgent();
    expect(pull.waits()).toMatchObject({ kind: 'approval', command: 'hookline task approve t --commit a' });
    pull
      .move({ approvedBy: 'person' })
      .runs({ step: 'publish' }, { result: 'published', head: 'a', ...PULL })
      .runs({ step: 'merge' }, { result: 'republish' })
      .runs({ step: 'publish' }, { result: 'published', head: 'b', ...PULL });
    const tested = [byAgent({ allowsUntested: true }), byAgent({}, true), byAgent({ verify: VERIFY })];
    expect(tested.map((each) => each.look().step?.step)).toEqual(['merge', 'merge', 'verify']);
  });

  it.each([{ isPaused: true }, { isTurnFree: false }, { isHeld: true }, { hasHold: true }])(
    'merges nothing with %j',
    (context) => {
      expect(Object.assign(new Scenario(), { context }).waits().needsPerson).toBe(false);
    },
  );
});

describe('sending back', () => {
  it('gives all faults at once, and remembers the reviews that it has passed on', () => {
    const changeRequests = [{ id: 5, reviewer: 'zoe', comments: 'Rename it' }];
    const pull = new Scenario({ mergeState: 'dirty', checks: [FAILED], changeRequests }).runs({
      step: 'update',
      fetch: 'main',
    });
    expect(pull.look().move).toEqual({
      verb: 'reject',
      reason: expect.stringMatching(/conflict with main[^]*the log[^]*Rename it/),
    });
    pull
      .move({ commitHash: 'b' })
      .runs({ step: 'publish', commit: 'b', pushed: 'a' }, { result: 'published', head: 'b', ...PULL });
    expect(pullRequestQuery(pull.state)).toMatchObject({ number: 7, head: 'b', answered: [5] });
  });

  it('blames no task for a broken target, and has its checks run again once that is mended', () => {
    const pull = new Scenario({ checks: [{ ...FAILED, failsOnTarget: true }] });
    pull.waits();
    pull.readiness.checks = [FAILED];
    pull.runs({ step: 'publish', withTarget: true }, { result: 'published', head: 'a+', ...PULL });
    pull.report.head = 'a+';
    pull.runs({ step: 'update' });
  });

  it("never merges someone else's commit, and sends the task back with it on a retry", () => {
    const pull = new Scenario();
    pull.report.head = 'theirs';
    pull.runs({ step: 'publish' }, { result: 'foreign' });
    expect(pull.waits()).toMatchObject({ needsPerson: true, command: 'hookline task retry t' });
    pull
      .move()
      .runs({ step: 'publish' }, { result: 'foreign' })
      .runs({ step: 'update', fetch: 'hookline/task/t' });
    expect(pull.look().move?.reason).toContain('Someone else has pushed');
  });
});

describe('merging', () => {
  it('verifies again when the target has moved, and lands once the merge is pulled', () => {
    const pull = new Scenario({}, { verify: VERIFY })
      .runs({ step: 'verify', onRemote: true }, verified('tip'))
      .runs({ step: 'merge', head: 'a', base: 'tip' }, { result: 'outdated' })
      .runs({ step: 'verify' }, verified('later'))
      .runs({ step: 'merge', base: 'later' }, { result: 'merged', commitHash: 'm' })
      .runs({ step: 'pull', commit: 'm' }, { result: 'moved' });
    expect(pull.look().move).toEqual({ verb: 'land', commit: 'm', approved: 'a' });
    pull.context.landedCommit = 'm';
    expect(pull.move({ status: 'in-progress' }).look().move).toBeUndefined();
  });

  it('waits for a target that fails verify by itself to move', () => {
    const pull = new Scenario({}, { verify: VERIFY })
      .runs({ step: 'verify' }, verified('tip', FAILURE))
      .runs({ step: 'verify', entries: [] }, verified('tip', FAILURE));
    expect(pull.waits().needsPerson).toBe(false);
    pull.minutes++;
    pull.runs({ step: 'verify', entries: [] }, verified('tip', FAILURE));
    expect(pull.waits()).toMatchObject({
      needsPerson: true,
      text: expect.stringContaining('main fails verify by itself'),
    });
    pull.readiness.base = 'mended';
    pull.runs({ step: 'verify', entries: [] }, verified('mended'));
    pull.runs({ step: 'verify', entries: [{ commit: 'a' }] }, verified('mended'));
  });

  it('has a conflict resolved on its branch, and otherwise sends the task back with no rejection', () => {
    const pull = new Scenario({ mergeState: 'dirty' })
      .runs({ step: 'publish', withTarget: true }, { result: 'conflict', files: ['a.txt'] })
      .runs({ step: 'update' });
    expect(pull.look().move).toMatchObject({
      reason: expect.stringContaining('in a.txt'),
      conflict: { target: 'main' },
    });
  });

  it('updates a branch that GitHub wants up to date, and keeps its turn while the checks run', () => {
    const pull = new Scenario({ mergeState: 'behind' }).runs(
      { step: 'publish', withTarget: true },
      { result: 'published', head: 'a+', ...PULL },
    );
    pull.report.head = 'a+';
    Object.assign(pull.readiness, { mergeState: 'clean', checks: [{ name: 'test', state: 'pending' }] });
    expect(pull.look().state.hasTurn).toBe(true);
    pull.readiness.checks = [];
    pull.runs({ step: 'merge', head: 'a+' });
  });

  it("locks the task while it is in GitHub's queue, and sends it back for a check that failed there", () => {
    const pull = new Scenario().runs({ step: 'merge' }, { result: 'enqueued' });
    pull.report.queue = { isIn: true, checks: [] };
    expect(pull.look().isLocked).toBe(true);
    pull.report.queue = { isIn: false, reason: 'manual', checks: [] };
    expect([pull.waits().needsPerson, pull.look().isLocked]).toEqual([true, undefined]);
    pull.report.queue.checks = [FAILED];
    expect(pull.runs({ step: 'update' }).look().move?.reason).toContain("In GitHub's merge queue");
  });

  it('needs a person after three errors in a row, and still notices a merge', () => {
    const pull = new Scenario();
    const needs = [1, 2, 3].map(() => {
      pull.context.isObstacleOver = true;
      pull.runs({ step: 'merge' }, 'GitHub answered 405').context.isObstacleOver = false;
      return pull.waits().needsPerson;
    });
    expect(needs).toEqual([false, false, true]);
    Object.assign(pull.report, { isOpen: false, mergeCommit: 'm' });
    pull.runs({ step: 'pull' });
  });
});

describe('what people do', () => {
  it.each(['in-progress', 'blocked'] as const)(
    'completes a task that is %s when its pull request is merged',
    (status) => {
      const pull = new Scenario().move({ status, commitHash: undefined });
      Object.assign(pull.report, { isOpen: false, mergeCommit: 'm' });
      expect(pull.runs({ step: 'pull' }, { result: 'moved' }).look().move).toEqual({
        verb: 'land',
        commit: 'm',
        approved: 'a',
      });
    },
  );

  it('opens another for work that was approved after the merge', () => {
    const pull = new Scenario().move({ commitHash: 'b' });
    Object.assign(pull.report, { isOpen: false, mergeCommit: 'm' });
    pull.runs({ step: 'publish', commit: 'b' }, 'stop');
  });

  it('opens another in place of a closed one only when a person asks', () => {
    const pull = new Scenario().move({ commitHash: 'b' });
    pull.report.isOpen = false;
    expect(pull.waits()).toMatchObject({
      needsPerson: true,
      text: expect.stringContaining('closed without a merge'),
    });
    pull.move().runs({ step: 'publish' }, 'stop');
  });

  it("leaves a blocked task's open, and closes a cancelled task's", () => {
    const pull = new Scenario().move({ status: 'blocked' });
    expect(pull.look().step).toBeUndefined();
    expect(pull.move({ status: 'cancelled' }).runs({ step: 'close', number: 7 }).state.pull).toBeUndefined();
  });
});

it('merges only the approved commit of a task that is landing, when it has passed on the tip that it is merged onto', () => {
  let merges = 0;
  const changes = [
    'look',
    'look',
    'look',
    'look',
    'error',
    'checks',
    'target',
    'push',
    'block',
    'approve',
  ] as const;
  const property = fc.property(
    fc.array(fc.constantFrom(...changes), { minLength: 30, maxLength: 60 }),
    (history) => {
      const pull = new Scenario({}, { verify: VERIFY });
      const { task, report, readiness } = pull;
      const passed = new Set<string>();
      pull.context.isObstacleOver = true;
      for (const [index, change] of history.entries()) {
        if (change === 'checks')
          readiness.checks = [[], [FAILED], [{ name: 'test', state: 'pending' as const }]][index % 3] ?? [];
        else if (change === 'target') readiness.base = `tip ${index}`;
        else if (change === 'push') report.head = `theirs ${index}`;
        else if (change === 'block') pull.move({ status: 'blocked' });
        else if (change === 'approve') pull.move({ status: 'landing', commitHash: `ours ${index}` });
        else {
          const { step, move, isLocked } = pull.look();
          if (move) pull.move({ status: 'in-progress' });
          if (step?.step === 'merge') {
            merges++;
            const hasPassed = passed.has(`${step.base} ${step.head}`);
            expect([task.status, step.head, readiness.checks, isLocked, hasPassed]).toEqual([
              'landing',
              task.commitHash,
              [],
              true,
              true,
            ]);
          }
          if (!step) continue;
          if (change === 'error') pull.ends('no answer');
          else if (step.step === 'verify') {
            const isGood = index % 4 > 0;
            if (isGood) passed.add(`${readiness.base} ${step.entries[0]?.commit}`);
            pull.ends(verified(readiness.base, isGood ? undefined : FAILURE));
          } else if (step.step === 'publish' && report.head.startsWith('theirs') && index % 2 === 0)
            pull.ends({ result: 'foreign' });
          else if (step.step === 'publish')
            pull.ends({ result: 'published', head: (report.head = step.commit), ...PULL });
          else pull.ends({ result: 'outdated' });
        }
      }
    },
  );
  fc.assert(property, { seed: 19, numRuns: 150 });
  expect(merges).toBeGreaterThan(50);
});
