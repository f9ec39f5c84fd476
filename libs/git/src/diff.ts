import { createReadStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Git } from './git.js';
import { NO_PERSONAL_ATTRIBUTES } from './settings.js';

const STAT_COLUMNS = 120;

/** The diff is written to a file, so that any size takes little memory. The cut is after a whole line. */
export async function diffOf(
  git: Git,
  { from, to, stat, maxBytes }: { from: string; to: string; stat?: boolean; maxBytes: number },
): Promise<{ diff: string; truncated: boolean }> {
  const folder = await mkdtemp(join(tmpdir(), 'hookline-diff-'));
  try {
    const file = join(folder, 'diff');
    const format = stat ? `--stat=${STAT_COLUMNS}` : '--patch';
    const top = (await git.top()).with(NO_PERSONAL_ATTRIBUTES);
    await top.run('diff-tree', '-r', '--find-renames', format, `--output=${file}`, from, to);
    const bytes = await buffer(createReadStream(file, { end: maxBytes }));
    const truncated = bytes.length > maxBytes;
    const end = truncated ? bytes.lastIndexOf('\n', maxBytes - 1) + 1 : undefined;
    return { diff: bytes.toString('utf8', 0, end), truncated };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
