import { createReadStream } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { KIB } from '#contracts';
import { NO_PERSONAL_ATTRIBUTES } from '#git';
import type { Git } from '#git';
import { Secrets } from '#sdk/secrets';
import { isGenerated } from '../file-change.js';
import type { Range } from './changed-files.js';
import { secretsIn } from './secrets.js';

export interface PatchRequest extends Range {
  /** Default: all. */
  paths?: string[];
  stat?: boolean;
  /** In bytes: the `next` of the page before. */
  offset?: number;
  /** The names of the declared secrets. */
  secrets: string[];
}

/** A page must fit in one message of 1 MiB, and JSON takes up to six bytes for one. */
const PAGE_BYTES = 160 * KIB;
/** A secret that a page's edge cuts is recognised from what stands around the page. */
const MARGIN_BYTES = 16 * KIB;
const STAT_COLUMNS = 120;

/** One page of a diff, with generated files last and secrets masked. It goes through a file, so any size takes little memory. */
export async function patchOf(top: Git, request: PatchRequest): Promise<{ diff: string; next?: number }> {
  const { from, to, paths, stat, offset = 0, secrets } = request;
  const folder = await mkdtemp(join(tmpdir(), 'hookline-diff-'));
  try {
    const [order, output] = [join(folder, 'order'), join(folder, 'diff')];
    const git = top.with(NO_PERSONAL_ATTRIBUTES);
    const scope = [from, to, '--', ...(paths ?? []).map((path) => `:(literal)${path}`)];
    const names = await git.names('diff-tree', '-r', '--name-only', '-z', ...scope);
    const first = names.filter((name) => !isGenerated(name)).map((name) => name.replace(/[\\*?[#\n]/g, '?'));
    await writeFile(order, first.length < names.length ? first.join('\n') : '');
    const format = stat ? `--stat=${STAT_COLUMNS}` : '--patch';
    await git.run('diff-tree', '-r', '--find-renames', format, `-O${order}`, `--output=${output}`, ...scope);

    const start = Math.max(0, offset - MARGIN_BYTES);
    const around = await buffer(createReadStream(output, { start, end: offset + PAGE_BYTES + MARGIN_BYTES }));
    const rest = around.subarray(offset - start);
    const length = pageLength(rest);
    const found = await secretsInPatch(around.toString(), secrets);
    const diff = new Secrets([], found).redact(rest.toString('utf8', 0, length));
    return { diff, next: length < rest.length ? offset + length : undefined };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A page ends after a line, or in a longer line before a character. */
function pageLength(bytes: Buffer): number {
  if (bytes.length <= PAGE_BYTES) return bytes.length;
  const page = bytes.subarray(0, PAGE_BYTES);
  const isFirstByte = (byte: number): boolean => byte >> 6 !== 0b10;
  return page.lastIndexOf('\n') + 1 || Math.max(page.findLastIndex(isFirstByte), 1);
}

/** Each line of each secret, since a patch puts a sign before every line. */
async function secretsInPatch(patch: string, declared: string[]): Promise<string[]> {
  const lines: string[] = [];
  for (const part of patch.split(/^diff --git /m)) {
    const [path = ''] = part.split('\n', 1);
    for (const { value } of await secretsIn(path, part.replace(/^[-+ ]/gm, ''), declared))
      lines.push(...value.split(/\r?\n/).filter((line) => line.trim().length > 3));
  }
  return lines;
}
