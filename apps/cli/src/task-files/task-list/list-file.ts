import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, extname, join, relative } from 'node:path';
import { glob } from 'tinyglobby';
import {
  foldName,
  HooklineError,
  ifMissing,
  isJsonObject,
  LIMITS,
  MIB,
  NAME,
  TASK_STATUSES,
} from '#contracts';
import { backlogFilesIn, isBacklogFile, readBacklog } from '../other-tools/backlog.js';
import { readBeads } from '../other-tools/beads.js';
import { parseJson } from '../other-tools/json.js';
import { readRalph, storiesOf } from '../other-tools/ralph.js';
import { readTaskmaster, tagsOf } from '../other-tools/taskmaster.js';
import { readText } from '../read-text.js';
import type { Warn } from './items.js';
import { readTaskList, slugOf } from './task-list.js';
import type { TaskList } from './task-list.js';

export interface ListFile extends TaskList {
  /** The list's file, or Backlog.md's folder. */
  file: string;
  chainId: string;
}

const JSON_BYTES = 32 * MIB;
/** What a folder stands for, in order of preference. */
const LISTS_IN_FOLDER = ['tasks.md', 'tasks.json', 'tasks/tasks.json', 'issues.jsonl', 'prd.json'];
const SPEC_DOCUMENT =
  /^(?:(?:spec|plan|research|data-model|quickstart|requirements|bugfix|design|proposal)\.md|contracts)$/i;
const TREE_FOLDERS = ['.chains', ...TASK_STATUSES].map(foldName);

/** Nothing is found in a tree of task files. */
export async function findTaskList(path: string): Promise<string | undefined> {
  const stats = await stat(path).catch(ifMissing);
  if (!stats) throw new HooklineError('invalid-request', `${path} is not a folder or a file`);
  if (!stats.isDirectory()) return path;
  const names = await readdir(path);
  if (names.some((name) => TREE_FOLDERS.includes(foldName(name)))) return undefined;
  if (names.some(isBacklogFile)) return join(path, '..');
  if ((await backlogFilesIn(path)).length > 0) return path;
  const found = await glob(LISTS_IN_FOLDER, { cwd: path, caseSensitiveMatch: false });
  const [list] = LISTS_IN_FOLDER.flatMap((name) => found.filter((each) => each.toLowerCase() === name));
  return list && join(path, list);
}

/** A list that is not recognised for certain has no tasks. */
export async function readListFile(
  given: string,
  root: string,
  tag: string | undefined,
  warn: Warn,
): Promise<ListFile> {
  const path = join(await realpath(dirname(given)), basename(given));
  const file = relative(root, path).startsWith('../') ? path : relative(root, path) || '.';
  const list = await readAnyList(path, file, tag, warn);
  const name = list.name ?? basename(dirname(path));
  const rule = `This is one task of \`${file}\`. The others are done separately, and Hookline keeps track of them: tick no boxes there.`;
  return {
    file,
    title: list.title,
    chainId: NAME.test(name) ? name : slugOf(name) || 'tasks',
    tasks: list.tasks.map((task) => ({
      ...task,
      body: `${task.body}\n\n### Its spec\n\n${[rule, ...(list.notes ?? [])].join('\n')}\n`,
      metadata: { ...task.metadata, taskList: file },
    })),
  };
}

async function readAnyList(
  path: string,
  file: string,
  tag: string | undefined,
  warn: Warn,
): Promise<TaskList> {
  const type = extname(path).toLowerCase();
  const content = type === '.json' ? parseJson(await readText(path, JSON_BYTES), file) : undefined;
  const tags = tagsOf(isJsonObject(content) ? content : {});
  if (tags.size > 0) return readTaskmaster(tags, tag, file, warn);
  if (tag !== undefined) throw new HooklineError('invalid-request', "--tag is for Taskmaster's tasks.json");
  if (content !== undefined)
    return isJsonObject(content) && storiesOf(content) ? readRalph(content, file, warn) : { tasks: [] };
  if (type === '.jsonl') return readBeads(await readText(path, JSON_BYTES), file, warn);
  if ((await stat(path)).isDirectory()) return readBacklog(path, await backlogFilesIn(path), file, warn);
  if (isBacklogFile(path)) {
    const inBacklog = join(basename(dirname(path)), basename(path));
    const one = await readBacklog(join(path, '../..'), [inBacklog], join(file, '../..'), warn);
    return { ...one, name: one.tasks[0]?.id };
  }
  return {
    ...readTaskList(await readText(path, LIMITS.definitionFileBytes), warn),
    notes: await specNotes(path, file),
  };
}

async function specNotes(path: string, file: string): Promise<string[]> {
  const documents = (await readdir(dirname(path))).filter((name) => SPEC_DOCUMENT.test(name)).sort();
  const names = documents.map((name) => `\`${join(dirname(file), name)}\``);
  return [
    ...(names.length > 0 ? [`The spec is ${names.join(', ')}.`] : []),
    ...(file === path
      ? []
      : [`What your checkout lacks of that folder is in \`${dirname(path)}\`, which is only for reading.`]),
  ];
}
