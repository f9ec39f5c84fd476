import { createReadStream } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { foldName, HooklineError, ifMissing, LIMITS, messageOf, NAME, TASK_STATUSES } from '#contracts';
import { decode } from '#hooks';
import type { Warn } from './items.js';
import { readTaskList, slugOf } from './task-list.js';
import type { TaskList } from './task-list.js';

export interface ListFile extends TaskList {
  file: string;
  chainId: string;
}

const SPEC_DOCUMENT =
  /^(?:(?:spec|plan|research|data-model|quickstart|requirements|bugfix|design|proposal)\.md|contracts)$/i;
const TREE_FOLDERS = ['.chains', ...TASK_STATUSES].map(foldName);

export async function findTaskList(path: string): Promise<string | undefined> {
  const stats = await stat(path).catch(ifMissing);
  if (!stats) throw new HooklineError('invalid-request', `${path} is not a folder or a file`);
  if (!stats.isDirectory()) return path;
  const names = await readdir(path);
  const list = names.find((name) => name.toLowerCase() === 'tasks.md');
  return list === undefined || names.some((name) => TREE_FOLDERS.includes(foldName(name)))
    ? undefined
    : join(path, list);
}

export async function readListFile(given: string, root: string, warn: Warn): Promise<ListFile> {
  const path = join(await realpath(dirname(given)), basename(given));
  const isInside = !relative(root, path).startsWith('../');
  const file = isInside ? relative(root, path) : path;
  let text: string;
  try {
    text = decode(await buffer(createReadStream(path, { end: LIMITS.definitionFileBytes })));
  } catch (error) {
    throw new HooklineError('invalid-request', `cannot import ${given}: ${messageOf(error)}`);
  }

  const folder = dirname(path);
  const documents = (await readdir(folder)).filter((name) => SPEC_DOCUMENT.test(name)).sort();
  const spec = [
    '### Its spec\n',
    `This is one task of \`${file}\`. The others are done separately, and Hookline keeps track of them: tick no boxes there.`,
    documents.length > 0 &&
      `The spec is ${documents.map((name) => `\`${join(dirname(file), name)}\``).join(', ')}.`,
    isInside && `What your checkout lacks of that folder is in \`${folder}\`, which is only for reading.`,
  ];
  const where = spec.filter(Boolean).join('\n');
  const { title, tasks } = readTaskList(text, warn);
  const name = basename(folder);
  return {
    file,
    title,
    chainId: NAME.test(name) ? name : slugOf(name) || 'tasks',
    tasks: tasks.map((task) => ({
      ...task,
      body: `${task.body}\n\n${where}\n`,
      metadata: { ...task.metadata, taskList: file },
    })),
  };
}
