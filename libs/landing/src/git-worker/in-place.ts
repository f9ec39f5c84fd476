import { taskNamedIn } from '#contracts';
import type { WorktreeSettings } from '#contracts';
import type { Attempt } from '#engine/worker';
import { changesIn, statIn } from '#git';
import type { Git } from '#git';

export async function changedInPlace(
  main: Git,
  { editors }: WorktreeSettings,
  attempt: Attempt,
): Promise<string[]> {
  const subject = taskNamedIn(attempt.variables);
  if (subject === undefined || editors.length === 0) return [];
  const { sessions } = await attempt.api(({ tasks }) => tasks.get(subject));
  const since = sessions.find(
    ({ role, startedAt }) => editors.includes(role) && startedAt !== undefined,
  )?.startedAt;
  if (since === undefined) return [];

  const top = await main.top();
  const uncommitted = (await changesIn(top)).flatMap(({ path }) =>
    (statIn(top, path)?.ctimeMs ?? Infinity) >= Date.parse(since) ? path : [],
  );
  const commits = [
    'log',
    '--walk-reflogs',
    `--since=${since}`,
    '--grep-reflog=^commit',
    '--format=',
    '--name-only',
    '-z',
  ];
  const committed = (await top.ask(...commits))?.split('\0').filter(Boolean) ?? [];
  return [...new Set([...uncommitted, ...committed])];
}
