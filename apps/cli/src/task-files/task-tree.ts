import { basename, extname, join, relative } from 'node:path';
import { glob } from 'tinyglobby';
import { NAME, NAME_RULE, suggestion, TASK_STATUSES, taskSubject } from '#contracts';
import type { JsonObject, TaskStatus } from '#contracts';
import type { NewTask } from '#tasks';
import { readChainFile } from './chain-file.js';
import type { ChainFile } from './chain-file.js';
import { fileDiagnostic, readTaskFile } from './task-file.js';
import type { ReadContext } from './task-file.js';

export type FoundTask = NewTask<JsonObject> & { file: string };

export interface TaskTree {
  chains: ChainFile[];
  tasks: FoundTask[];
}

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** Reads `<status>/[<chain>/]<id>.md` and `.chains/<id>.json` under a folder. */
export async function readTaskTree(folder: string, reading: ReadContext): Promise<TaskTree> {
  const chains = new Map<string, ChainFile>();
  const unread = new Set<string>();
  for (const path of (
    await glob('.chains/*.json', { cwd: folder, absolute: true, caseSensitiveMatch: false })
  ).sort()) {
    const chain = await readChainFile(path, reading);
    const rival = chain && chains.get(chain.id);
    if (rival)
      reading.diagnostics.push(
        fileDiagnostic(chain.file ?? path, `${rival.file} also describes chain ${chain.id}`),
      );
    else if (chain) chains.set(chain.id, chain);
    else unread.add(basename(path, extname(path)));
  }

  const found = new Map<string, FoundTask[]>();
  for (const path of (await glob('**', { cwd: folder })).sort()) {
    const task = await readTask(folder, path, reading);
    if (!task) continue;
    const subject = taskSubject(task.id, task.chainId);
    found.set(subject, [...(found.get(subject) ?? []), task]);
  }

  const tasks = [...found.values()].flatMap(([task, ...twins]) => {
    if (!task) return [];
    // Adding a task whose chain file is broken would create the chain without that file's settings, for good.
    const obstacle = unread.has(task.chainId ?? '')
      ? `left out until the file of chain ${task.chainId} can be read`
      : twins.length > 0 &&
        `the same task is also at ${twins.map(({ file }) => file).join(', ')}; remove the stale one`;
    if (obstacle) reading.diagnostics.push(fileDiagnostic(task.file, obstacle));
    return obstacle ? [] : task;
  });
  for (const { chainId } of tasks) {
    if (chainId !== undefined && !chains.has(chainId)) chains.set(chainId, { id: chainId, taskOrder: [] });
  }
  for (const { id, taskOrder, file = '' } of chains.values()) {
    const absent = taskOrder.filter((entry) => !found.has(taskSubject(entry, id)));
    if (absent.length > 0)
      reading.diagnostics.push(
        fileDiagnostic(
          file,
          `"taskOrder" names ${absent.join(', ')}, which the chain does not have`,
          'warning',
        ),
      );
  }
  const rank = ({ id, chainId = '' }: FoundTask): number => {
    const order = chains.get(chainId)?.taskOrder ?? [];
    const index = order.indexOf(id);
    return index < 0 ? order.length : index;
  };
  return {
    chains: [...chains.values()].sort((a, b) => byName(a.id, b.id)),
    tasks: tasks.sort(
      (a, b) => byName(a.chainId ?? '', b.chainId ?? '') || rank(a) - rank(b) || byName(a.id, b.id),
    ),
  };
}

async function readTask(folder: string, path: string, reading: ReadContext): Promise<FoundTask | undefined> {
  const file = relative(reading.root, join(folder, path));
  const place = placeOf(path);
  if ('fault' in place) {
    reading.diagnostics.push(fileDiagnostic(file, place.fault, place.severity));
    return undefined;
  }
  const { id, status, inFolder } = place;
  const read = await readTaskFile(join(folder, path), taskSubject(id, inFolder), reading);
  if (!read) return undefined;

  const named = read.chain?.replace(/^[`[]+|[`\]]+(\(.*\))?$/g, '');
  const chainId =
    inFolder ?? (named === undefined || /^(none|n\/a|tbd|[-–—]+)$/i.test(named) ? undefined : named);
  const unfit = [id, chainId].find((each) => each !== undefined && !NAME.test(each));
  if (unfit === undefined) return { ...read.task, id, chainId, status };
  reading.diagnostics.push(fileDiagnostic(file, `"${unfit}" cannot be an id, which is ${NAME_RULE}`));
  return undefined;
}

function placeOf(
  path: string,
): { id: string; status: TaskStatus; inFolder?: string } | { fault: string; severity?: 'warning' } {
  const [first = '', ...rest] = path.split('/');
  const rule = 'a task is STATUS/CHAIN/ID.md or STATUS/ID.md';
  if (rest.length === 0 || !/\.md$/i.test(path) || /\/readme\.md$/i.test(path)) {
    return { fault: `passed over, as ${rule}`, severity: 'warning' };
  }
  const status = TASK_STATUSES.find((known) => known === first.trim().toLowerCase().replace(/[ _]/g, '-'));
  if (!status) return { fault: `the folder "${first}" is not a status${suggestion(first, TASK_STATUSES)}` };
  if (rest.length > 2) return { fault: `it lies too deep; ${rule}` };
  return {
    id: basename(path, extname(path)).trim(),
    status,
    inFolder: rest.length === 2 ? rest[0]?.trim() : undefined,
  };
}
