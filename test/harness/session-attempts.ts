import { randomUUID } from 'node:crypto';
import { afterAll, beforeEach } from '@jest/globals';
import { handOverHooks } from '#agent-hooks/agent-spawner';
import { DEFAULT_ROLE, HooklineError } from '#contracts';
import type { Outcome, Runner, SessionFields } from '#contracts';
import { ActionFailure } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import { Secrets } from '#sdk';
import { sessionExecutor } from '#sessions/agent-spawner';
import type { TranscriptEntry } from '#sessions/api';
import { Renderer } from '#templates';
import { Workspace } from '#workspace';
import { Repository } from './repository.js';

/** Runs the agent-spawner's attempts at sessions, with real processes and no server. */

export const repo = new Repository().create();
afterAll(() => {
  repo.destroy();
});

process.env.AWKWARD = 'a"b\\c\nd';
export const statuses = new Map<string, string>();
export let parts: TranscriptEntry[][];
export let sessionId: string;
beforeEach(() => {
  [parts, sessionId] = [[], randomUUID()];
  for (const file of ['prompts', 'args', 'waits']) repo.write(file, '');
});

const notFound = () => Promise.reject(new HooklineError('not-found', 'no such thing'));
/** The part of the API that a session calls. Like the store, it keeps a transcript's part only if that is the next. */
const api = {
  tasks: { get: notFound },
  messages: { take: () => ({ items: [] }) },
  sessions: {
    get: (id: string) => (statuses.has(id) ? { status: statuses.get(id) } : notFound()),
    transcript: () => ({ items: parts.flat(), next: String(parts.length) }),
    transcribe: (_id: string, part: number, entries: TranscriptEntry[]) =>
      part === parts.length && parts.push(entries),
  },
};

/** Runs one attempt at a session whose agent is this script. */
export async function run(
  type: Runner['type'],
  script: string,
  fields: Partial<SessionFields> = {},
  stop = new AbortController(),
): Promise<Omit<Outcome, 'status'>> {
  repo.write('agent.sh', `cat >> prompts; echo "$@" >> args\n${script}`);
  const attempt = {
    ...{ key: `session/${sessionId}/0`, number: 1, signal: stop.signal, log: console },
    ...{ workspace: new Workspace(repo.root), secrets: new Secrets(['AWKWARD']) },
    env: { HOOKLINE_CAUSE: `session/${sessionId}/0/${randomUUID()}` },
    api: (call: (hookline: typeof api) => unknown) => Promise.resolve(call(api)),
  };
  const all: SessionFields = {
    ...{ sessionId, roleName: 'impl', role: DEFAULT_ROLE, prompt: 'Mend it.', context: {} },
    ...{ mcpServers: {}, wantsWorktree: false, worktree: { copy: [], areInUse: false, editors: [] } },
    runner: { type, command: ['sh', 'agent.sh'], env: { HOME: repo.scratch } },
    ...fields,
  };
  try {
    return {
      output: await sessionExecutor(handOverHooks).execute(
        all,
        new Renderer({}),
        attempt as unknown as Attempt,
      ),
    };
  } catch (error) {
    if (!(error instanceof ActionFailure)) throw error;
    return { error: error.message, output: error.output, ...error.advice };
  }
}

export const transcript = () => parts.flat().map(({ kind, text }) => `${kind}: ${text}`);
