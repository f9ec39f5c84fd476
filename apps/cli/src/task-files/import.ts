import { relative, resolve } from 'node:path';
import { hasCode, messageOf, taskSubject } from '#contracts';
import type { Diagnostic } from '#contracts';
import { collect } from '#sdk';
import type { Hookline } from '#sdk';
import { counted } from '#sdk/wording';
import { connectAsUser } from '../commands/command.js';
import { runningServer } from '../commands/with-server.js';
import { diagnosticLines } from '../output/diagnostics.js';
import { brief, table } from '../output/layout.js';
import type { Output } from '../output/output.js';
import { batchesOf } from './batches.js';
import type { ChainFile } from './chain-file.js';
import { loadReadContext } from './read-context.js';
import { fileDiagnostic } from './task-file.js';
import { readTaskTree } from './task-tree.js';
import type { FoundTask, TaskTree } from './task-tree.js';

type ImportResult = { added: string[]; present: string[] };

export async function importTasks(given: string, dryRun: boolean, output: Output): Promise<void> {
  const hookline = dryRun ? await runningServer() : connectAsUser();
  const folder = resolve(given);
  const reading = await loadReadContext();
  const { diagnostics } = reading;
  const tree = await readTaskTree(folder, reading);
  if (tree.tasks.length + tree.chains.length === 0) {
    diagnostics.push(
      fileDiagnostic(
        relative(reading.root, folder) || '.',
        'no task was found; name a tasks.md, or the folder that holds todo/, done/ and the like',
      ),
    );
  }

  const existing = new Set(hookline && (await collect(hookline.chains.list)).items.map(({ id }) => id));
  const chains = withKnownDependencies(tree.chains, existing, diagnostics);
  const tallies =
    hookline && !dryRun ? await send({ ...tree, chains }, existing, hookline, diagnostics) : undefined;
  output.result({ ...(tallies ?? tree), diagnostics }, () =>
    [...diagnosticLines(diagnostics), tallies ? summary(tallies) : preview(tree)].join('\n'),
  );
  if (diagnostics.some(({ severity }) => severity === 'error')) process.exitCode = 1;
}

async function send(
  { chains, tasks }: TaskTree,
  existing: Set<string>,
  hookline: Hookline,
  diagnostics: Diagnostic[],
): Promise<{ chains: ImportResult; tasks: ImportResult }> {
  const tallies = {
    chains: { added: [], present: [] } as ImportResult,
    tasks: { added: [], present: [] } as ImportResult,
  };
  const add = async (
    tally: ImportResult,
    name: string,
    file: string,
    call: () => Promise<unknown>,
  ): Promise<boolean> => {
    try {
      await call();
      tally.added.push(name);
    } catch (error) {
      if (!hasCode(error, 'already-exists', 'invalid-request', 'too-large')) throw error;
      if (!hasCode(error, 'already-exists')) {
        diagnostics.push(fileDiagnostic(file, messageOf(error)));
        return false;
      }
      tally.present.push(name);
    }
    return true;
  };

  for (const { taskOrder: _, file = '', dependsOn = [], ...chain } of chains) {
    const request = { ...chain, dependsOn: dependsOn.filter((id) => existing.has(id)) };
    if (await add(tallies.chains, chain.id, file, () => hookline.chains.import(request)))
      existing.add(chain.id);
  }
  for (const [chainId, inChain] of tasksByChain(tasks)) {
    if (chainId !== undefined && !existing.has(chainId)) {
      diagnostics.push(...inChain.map(({ file }) => fileDiagnostic(file, 'left out with its chain')));
      continue;
    }
    for (const batch of batchesOf(inChain)) {
      if (chainId !== undefined && (await addTogether(hookline, chainId, batch, tallies.tasks))) continue;
      for (const task of batch)
        await add(tallies.tasks, taskSubject(task.id, chainId), task.file, () => hookline.tasks.import(task));
    }
  }
  return tallies;
}

function tasksByChain(tasks: FoundTask[]): Map<string | undefined, FoundTask[]> {
  const byChain = new Map(tasks.map(({ chainId }) => [chainId, [] as FoundTask[]]));
  for (const task of tasks) byChain.get(task.chainId)?.push(task);
  return byChain;
}

/** False if one of the tasks is refused. None is added then, and adding them one by one finds the file at fault. */
async function addTogether(
  hookline: Hookline,
  chainId: string,
  tasks: FoundTask[],
  tally: ImportResult,
): Promise<boolean> {
  try {
    const { added } = await hookline.chains.importTasks(
      chainId,
      tasks.map(({ chainId: _, ...task }) => task),
    );
    for (const { id } of tasks)
      tally[added.includes(id) ? 'added' : 'present'].push(taskSubject(id, chainId));
    return true;
  } catch (error) {
    if (hasCode(error, 'invalid-request', 'too-large')) return false;
    throw error;
  }
}

/** Finished chains are often archived, and waiting for one that is gone would be waiting for ever. */
function withKnownDependencies(
  chains: ChainFile[],
  existing: Set<string>,
  diagnostics: Diagnostic[],
): ChainFile[] {
  const known = new Set(existing);
  return dependenciesFirst(chains).map((chain) => {
    const { id, file = '', dependsOn = [], metadata } = chain;
    const absent = known.has(id) ? [] : dependsOn.filter((each) => !known.has(each));
    known.add(id);
    if (absent.length === 0) return chain;
    const message = `it will not wait for ${absent.join(', ')}, which is absent or waits for it; see its metadata.dependsOn`;
    diagnostics.push(fileDiagnostic(file, message, 'warning'));
    return { ...chain, metadata: { ...metadata, dependsOn } };
  });
}

function dependenciesFirst(chains: ChainFile[]): ChainFile[] {
  const unvisited = new Map(chains.map((chain) => [chain.id, chain]));
  const visit = (id: string): ChainFile[] => {
    const chain = unvisited.get(id);
    unvisited.delete(id);
    return chain ? [...(chain.dependsOn ?? []).flatMap(visit), chain] : [];
  };
  return chains.flatMap(({ id }) => visit(id));
}

function summary({ chains, tasks }: { chains: ImportResult; tasks: ImportResult }): string {
  const count = (kind: keyof ImportResult): string =>
    `${counted(tasks[kind].length, 'task')} and ${counted(chains[kind].length, 'chain')}`;
  return `Imported ${count('added')}.${tasks.present.length + chains.present.length > 0 ? ` Hookline already had ${count('present')}.` : ''}`;
}

function preview({ chains, tasks }: TaskTree): string {
  const rows = table(tasks, {
    TASK: ({ id, chainId }) => taskSubject(id, chainId),
    STATUS: ({ status }) => status,
    HOOKS: ({ hooks = {} }) => Object.keys(hooks).join(', '),
    TITLE: ({ title }) => brief(title),
  });
  return `${rows}\nRead ${counted(tasks.length, 'task')} and ${counted(chains.length, 'chain')}, and imported nothing.`.trimStart();
}
