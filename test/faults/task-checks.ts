import type { Evidence, Raw } from './evidence.js';
import { onceEach } from './once-each.js';

/** The checks of guarantees about tasks. */

/** Hookline's next step for a task waits while a fault has its leader down, and faults follow one another. */
const IDLE_MS = 60_000;

const STARTED = ['in-progress', 'in-review', 'landing', 'blocked'];
const OPENS = /^(session:created|@execution:triggered|attention:raised)$/;
const CLOSES =
  /^((session|execution):(completed|succeeded|failed|timed-out|interrupted|cancelled)|attention:cleared)$/;
const RUN_STARTS = /^session:(started|resumed)$/;
const RUN_ENDS = /^(session:(completed|failed|cancelled)|@session:run-ended)$/;

export function* taskViolations(evidence: Evidence) {
  yield* noneIdleInSilence(evidence);
  yield* onlyPassedTrees(evidence);
  yield* onlyWhatWasApproved(evidence);
  yield* oneAuthorAtATime(evidence);
  yield* noneBlamedForBadLuck(evidence);
}

function taskIn({ type, data }: Raw) {
  return type.startsWith('task:')
    ? (data.task as { id: string; status: string; commitHash?: string })
    : undefined;
}

/** A started task has a session, an execution, a merge queue at work or an item for a person; and in the end it ends. */
function* noneIdleInSilence({ events, tasks }: Evidence) {
  const statuses = new Map<string, string>();
  /** Each session, execution and item that has not ended, with what it is about. */
  const open = new Map<unknown, string | undefined>();
  const attendedAt = new Map<string, number>();
  for (const event of events) {
    const { type, subject, stream, data } = event;
    const [now, about] = [Date.parse(event.time), new Set(open.values())];
    for (const [id, since] of attendedAt) {
      if (about.has(id) || (statuses.get(id) === 'landing' && about.has('the merge queue'))) {
        attendedAt.set(id, now);
      } else if (now - since > IDLE_MS) {
        attendedAt.delete(id);
        yield `task ${id} was idle in silence from ${new Date(since).toISOString()}`;
      }
    }

    const key = type.startsWith('attention:') ? data.id : stream;
    if (OPENS.test(type))
      open.set(key, String(data.hookName).includes('landing') ? 'the merge queue' : subject);
    if (CLOSES.test(type)) open.delete(key);
    const task = taskIn(event);
    if (!task) continue;
    statuses.set(task.id, task.status);
    if (STARTED.includes(task.status)) attendedAt.set(task.id, now);
    else attendedAt.delete(task.id);
  }
  for (const id of tasks) {
    const status = statuses.get(id) ?? 'unknown';
    if (status !== 'done' && status !== 'reverted' && !(status === 'cancelled' && id.startsWith('cancel-')))
      yield `task ${id} is still ${status}`;
  }
}

/** The verify script passed on each tree that Hookline moved the target to, and no such move took a commit away. */
function* onlyPassedTrees({ tips, history, passed }: Evidence) {
  const parents = new Map(history.map(({ commit, parents: [parent] }) => [commit, parent]));
  for (const [index, { commit, tree, isUsers }] of tips.entries()) {
    if (index === 0 || isUsers) continue;
    if (!passed.includes(tree)) yield `the target moved to ${commit}, which did not pass verify`;
    let ancestor: string | undefined = commit;
    while (ancestor !== undefined && ancestor !== tips[index - 1]?.commit) ancestor = parents.get(ancestor);
    if (ancestor === undefined) yield `the target was forced to ${commit}`;
  }
}

/** Each commit of Hookline's merges the commit that its task last submitted, with nothing but an approval in between. */
function* onlyWhatWasApproved({ events, history, onTarget }: Evidence) {
  const named = new Set(
    events.flatMap((event) => (event.type === 'task:landed' ? taskIn(event)?.commitHash : [])),
  );
  // A commit that the user reset away before its task was done has not landed.
  const landings = history
    .slice(1)
    .filter(({ commit, isUsers }) => !isUsers && (onTarget.includes(commit) || named.has(commit)));
  const isRewritten = history.some(({ commit }) => !onTarget.includes(commit));
  const moves = new Map<string, Raw[]>();
  for (const event of events) {
    const id = taskIn(event)?.id;
    if (id !== undefined) moves.set(id, [...(moves.get(id) ?? []), event]);
  }

  const approved: string[] = [];
  for (const [id, all] of moves) {
    if (!['done', 'reverted'].includes(taskIn(all.at(-1) as Raw)?.status ?? '')) continue;
    const last = all.filter(({ type }) => !/^task:(retried|reverted)$/.test(type)).slice(-4);
    const [submitted = '', approval, landed] = last.map((event) => taskIn(event)?.commitHash);
    const steps = last.map(({ type }) => type.slice('task:'.length)).join();
    if (steps !== 'submitted,approved,landed,completed') yield `task ${id} was done after ${steps}`;
    if (approval !== submitted) yield `task ${id} had another commit approved than it submitted`;
    // A task that began on a commit which the user has since removed lands without its history.
    const { parents = [] } = landings.find(({ commit }) => commit === landed) ?? {};
    if (parents[1] !== submitted && !(isRewritten && parents.length === 1))
      yield `task ${id} did not land as the commit that was approved`;
    approved.push(id);
  }
  const files = landings.flatMap((landing) => landing.files);
  yield* onceEach(
    'landed work of task',
    approved,
    files.flatMap((file) => /^work-(.*)/.exec(file)?.[1] ?? []),
  );
  if (landings.length !== approved.length)
    yield `the target has ${landings.length} commits for ${approved.length} tasks`;
  for (const file of files)
    if (/^(broken|unwanted|late|private)-/.test(file)) yield `the file ${file} landed`;
}

/** No outage or flaky test sends a task back, blocks it, or fails its session. */
function* noneBlamedForBadLuck({ events }: Evidence) {
  for (const { type, subject, data } of events) {
    const luck = /ECONNREFUSED|Overloaded|Flaked/.exec(JSON.stringify([data.reason, data.error]))?.[0];
    if (luck && /^(task:(rejected|blocked)|session:failed)$/.test(type))
      yield `${subject} was blamed for ${luck} by ${type}`;
  }
}

/** No two runs of one task and role overlap, by the events or by their processes, and a replaced session moves nothing. */
function* oneAuthorAtATime({ events, overlaps }: Evidence) {
  for (const line of overlaps) yield `an agent found its predecessor's process still there: ${line}`;
  const running = new Map<string, string>();
  const newest = new Map<string, string>();
  const stopped = new Set<string>();
  for (const { type, data } of events) {
    const { sessionId, taskId, role } = data as { sessionId?: string; taskId: string; role: string };
    if (sessionId === undefined) continue;
    const author = `${taskId} ${role}`;
    if (type.startsWith('task:') && stopped.has(sessionId))
      yield `session ${sessionId} made ${type} after it was replaced or cancelled`;
    if (type === 'session:cancelled') stopped.add(sessionId);
    if (RUN_ENDS.test(type) && running.get(author) === sessionId) running.delete(author);
    if (!RUN_STARTS.test(type)) continue;
    if (running.has(author)) yield `two sessions ran at once: ${author}`;
    const earlier = newest.get(author);
    if (earlier !== undefined && earlier !== sessionId) stopped.add(earlier);
    running.set(author, sessionId);
    newest.set(author, sessionId);
  }
}
