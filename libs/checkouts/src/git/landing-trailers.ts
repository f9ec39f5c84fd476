import type { Git } from '#git';

/** The trailers by which a commit of the merge queue names the task and the approved commit that it brought. */
export const TASK_TRAILER = 'Hookline-Task';
export const APPROVED_TRAILER = 'Hookline-Commit';

export async function landingsSince(
  git: Git,
  commit: string,
  tip: string,
): Promise<{ commit: string; approved: string }[]> {
  if (commit === tip) return [];
  const log = ['log', '-z', '--format=%H%n%B', `--grep=^${APPROVED_TRAILER}: `, `${commit}..${tip}`, '--'];
  const records = (await git.once(...log)).split('\0');
  return records.flatMap((record) => {
    const { approved } = trailersOf(record);
    return approved === undefined ? [] : { commit: record.slice(0, record.indexOf('\n')), approved };
  });
}

export function trailersOf(message: string): { task?: string; approved?: string } {
  const last = (name: string): string | undefined =>
    new RegExp(`[^]*^${name}: (\\S+)$`, 'my').exec(message)?.[1];
  return { task: last(TASK_TRAILER), approved: last(APPROVED_TRAILER) };
}
