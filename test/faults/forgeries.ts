import type { Config } from '#contracts';
import type { Evidence, Raw } from './evidence.js';
import type { Reading } from './user.js';

/** Changes the evidence of a good run, in which one task was retried and landed and the user saved the configuration, as a defect would have. */
type Forgery = [defect: string, violation: RegExp, forge: (evidence: Evidence) => unknown];

const first = ({ events }: Evidence, type: string) => events.find((event) => event.type === type) as Raw;
const last = ({ events }: Evidence, type: string) => events.findLast((event) => event.type === type) as Raw;
const landing = ({ history }: Evidence) =>
  history.findLast(({ isUsers }) => !isUsers) as Evidence['history'][number];
const taskOf = ({ data }: Raw) => data.task as object;
const lastReading = ({ readings }: Evidence) => readings.at(-1) as Reading;
const configOf = (run: Evidence) => last(run, 'hook:configured').data.config as Config;

function remove({ events }: Evidence, event: Raw): void {
  events.splice(events.indexOf(event), 1);
}

/** Makes this event, and all after it, happen two minutes later. */
function delay({ events }: Evidence, from: Raw): void {
  for (const event of events.slice(events.indexOf(from)))
    event.time = new Date(Date.parse(event.time) + 120_000).toISOString();
}

export const FORGERIES: Forgery[] = [
  [
    'a failed agent was not retried for two minutes',
    /idle in silence/,
    (run) => {
      delay(run, run.events.find(({ type, data }) => type === 'session:created' && data.retryOf) as Raw);
    },
  ],
  [
    'the merge queue left an approved task alone',
    /idle in silence/,
    (run) => {
      run.events = run.events.filter(({ data }) => !String(data.hookName).includes('landing'));
      delay(run, first(run, 'task:landed'));
    },
  ],
  [
    'a task never ended',
    /is still landing/,
    (run) => run.events.splice(run.events.indexOf(first(run, 'task:landed'))),
  ],
  ['the target moved without verify', /did not pass verify/, (run) => (run.passed = [])],
  ['the target was moved back', /was forced/, ({ tips }) => tips.push(...tips.slice(0, 1))],
  [
    'a commit was taken off the target',
    /was forced/,
    ({ tips }) => tips.splice(1, 0, { commit: 'gone', tree: '' }),
  ],
  ['a later commit landed', /did not land as the commit/, (run) => (landing(run).parents[1] = 'later')],
  [
    'another commit was approved',
    /another commit approved/,
    (run) => Object.assign(taskOf(first(run, 'task:approved')), { commitHash: 'other' }),
  ],
  [
    'a rejected task landed',
    /was done after submitted,rejected/,
    (run) => (first(run, 'task:approved').type = 'task:rejected'),
  ],
  [
    'a task was sent back for a flaky test',
    /was blamed for Flaked/,
    (run) =>
      Object.assign(first(run, 'task:approved'), { type: 'task:rejected', data: { reason: 'Flaked' } }),
  ],
  [
    'a cancelled task landed',
    /landed work of task .* should not exist/,
    (run) => Object.assign(taskOf(first(run, 'task:completed')), { status: 'cancelled' }),
  ],
  [
    'a task landed twice',
    /has 2 commits for 1 tasks/,
    (run) => run.history.push({ ...landing(run), files: [] }),
  ],
  [
    'work from after the submit landed',
    /the file late-0a landed/,
    (run) => landing(run).files.push('late-0a'),
  ],
  [
    'a retry started while its predecessor ran',
    /two sessions ran at once/,
    (run) => {
      remove(run, first(run, 'session:failed'));
    },
  ],
  [
    'a replaced session moved its task',
    /made task:submitted after it was replaced/,
    (run) => (first(run, 'task:submitted').data.sessionId = first(run, 'session:started').data.sessionId),
  ],
  [
    "an agent's process outlived it",
    /predecessor's process/,
    ({ overlaps }) => overlaps.push('crash-0a impl'),
  ],
  [
    'a due time fired twice',
    /^due time .* exists 2 times/,
    (run) => run.events.push(last(run, 'schedule:due')),
  ],
  [
    'a due time was passed over',
    /^due time .* exists 0 times/,
    (run) => {
      const event = first(run, 'schedule:due');
      const time = Date.parse(event.data.scheduledAt as string);
      Object.assign(run, { downtimes: [], period: [time, time] });
      remove(run, event);
    },
  ],
  ["a due time's hook ran twice", /^run for due time .* exists 2 times/, ({ ticks }) => ticks.push(...ticks)],
  [
    'a file that the user amended away came back',
    /the file private-0 landed/,
    (run) => landing(run).files.push('private-0'),
  ],
  [
    'work was reported as landed that the target lacked',
    /as landed, and the target lacked/,
    (run) => (lastReading(run).after = []),
  ],
  [
    'work was reported as reverted that the target held',
    /as reverted, and the target held/,
    (run) => lastReading(run).report.reverted.push(...lastReading(run).report.landed.splice(0)),
  ],
  [
    'a task was in no list of the report',
    /^place in the report .* exists 0 times/,
    (run) => lastReading(run).tasks.push('lost-0a'),
  ],
  [
    'a task was in two lists of the report',
    /^place in the report .* exists 2 times/,
    (run) => lastReading(run).report.done.push(...lastReading(run).report.landed),
  ],
  [
    'work on the target was left out of the report',
    /not reported as landed/,
    (run) => lastReading(run).after.push('work-lost-0a'),
  ],
  [
    'the report named a commit that the target lacks',
    /commit that is not on the target/,
    (run) => (run.onTarget = []),
  ],
  [
    'a switch of branches removed a hook',
    /changed by hook:removed/,
    (run) => run.events.push({ ...last(run, 'hook:configured'), type: 'hook:removed' }),
  ],
  [
    "another branch's file went into force",
    /went into force as the user had not saved it/,
    (run) => (last(run, 'hook:file-taken').data.content = { text: 'lax' }),
  ],
  [
    "another branch's verify went into force",
    /configuration .* had not saved/,
    (run) => configOf(run).landing?.verify.pop(),
  ],
  ['a stash undid a save', /configuration .* had not saved/, (run) => (configOf(run).limits.rejections = 10)],
  [
    'an earlier save came back',
    /older configuration/,
    (run) => {
      run.events.push(structuredClone(last(run, 'hook:configured')));
      configOf(run).limits.rejections--;
    },
  ],
];
