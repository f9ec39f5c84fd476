import { randomUUID } from 'node:crypto';
import { MIB } from '#contracts';
import { GitError } from '#git';
import type { Git } from '#git';

export type SizedObject = { id: string; type: string; bytes: number };

/** A task may add no larger file, and no larger one is read. */
export const MAX_FILE_BYTES = 10 * MIB;
const BATCH_BYTES = 8 * MIB;

/** By name, such as an id or `COMMIT:PATH`. One that the repository lacks is left out. */
export async function sizesOf(git: Git, names: string[]): Promise<Map<string, SizedObject>> {
  const asked = names.filter((name) => !name.includes('\n'));
  const lines = asked.length > 0 ? (await catFile(git, '--batch-check', asked)).split('\n') : [];
  return new Map(
    asked.flatMap((name, index) => {
      const [, id, type = '', bytes] = /^([\da-f]+) (\w+) (\d+)$/.exec(lines[index] ?? '') ?? [];
      return id === undefined ? [] : [[name, { id, type, bytes: Number(bytes) }]];
    }),
  );
}

/** Reads a few megabytes at a time, so that a large change takes little memory. */
export async function* textsOf<Item extends SizedObject>(
  git: Git,
  objects: Item[],
): AsyncGenerator<[Item, string]> {
  // git counts a content's bytes, which say nothing about the text that they decode to.
  const separator = randomUUID();
  for (let start = 0; start < objects.length;) {
    let [end, bytes] = [start, 0];
    while (end < objects.length && bytes < BATCH_BYTES) bytes += objects[end++]?.bytes ?? 0;
    const batch = objects.slice(start, end);
    const output = await catFile(
      git,
      `--batch=${separator}`,
      batch.map(({ id }) => id),
    );
    const texts = `\n${output}`.split(`\n${separator}\n`).slice(1);
    for (const [index, item] of batch.entries()) yield [item, texts[index] ?? ''];
    start = end;
  }
}

/** The text of each named file that is there, and is not too large. */
export async function readFiles(git: Git, names: string[]): Promise<Map<string, string>> {
  const blobs = [...(await sizesOf(git, names))].flatMap(([name, object]) =>
    object.type === 'blob' && object.bytes <= MAX_FILE_BYTES ? { ...object, name } : [],
  );
  const texts = new Map<string, string>();
  for await (const [{ name }, text] of textsOf(git, blobs)) texts.set(name, text);
  return texts;
}

async function catFile(git: Git, mode: string, names: string[]): Promise<string> {
  const { exitCode, stdout, stderr } = await git.attempt(['cat-file', mode], `${names.join('\n')}\n`);
  if (exitCode !== 0) throw new GitError(`git cat-file failed: ${stderr}`);
  return stdout;
}
