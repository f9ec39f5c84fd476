import { setTimeout as sleep } from 'node:timers/promises';
import { InvalidArgumentError } from 'commander';
import type { Command } from 'commander';
import { HooklineError } from '#contracts';
import type { KeepReason, Prune } from '#contracts';
import { age } from '#contracts/retention';
import { counted } from '#sdk/wording';
import { connectAsUser, outputOf } from './command.js';

const POLL_MS = 200;

const KEPT_FOR: Record<KeepReason, string> = {
  unfinished: 'an unfinished task, workflow, execution or session',
  unread: 'a service that has yet to read them; check that all are running',
  listener: 'a listener that has yet to handle them; see "hookline listeners"',
  latest: 'a schedule, merge queue or pull request, as its latest run',
  'rate-limit': 'a rate limit that still counts them',
  attention: "the attention list, as a hook's latest run since a recent failure",
};

export function addPruneCommand(program: Command): void {
  program
    .command('prune')
    .description('remove old executions and transcripts that nothing needs, while Hookline runs')
    .option('--older-than <age>', 'such as 30d (default: the "retention" setting, or else 90d)', checkedAge)
    .option('--dry-run', 'only say what would be removed')
    .action(async ({ olderThan, dryRun }: { olderThan?: string; dryRun?: boolean }, command: Command) => {
      const { history } = connectAsUser();
      let prune = await history.startPrune({ olderThan, dryRun });
      while (prune.status === 'running') {
        await sleep(POLL_MS);
        prune = await history.getPrune(prune.id);
      }
      if (prune.status === 'failed')
        throw new HooklineError('internal', `the prune stopped after ${prunedCounts(prune)}: ${prune.error}`);
      outputOf(command).result(prune, () => pruneReport(prune));
    });
}

function checkedAge(given: string): string {
  const { error } = age.safeParse(given);
  if (error) throw new InvalidArgumentError(`It ${error.issues[0]?.message}.`);
  return given;
}

function prunedCounts({ executions, transcripts }: Prune): string {
  return `${counted(executions, 'execution')} and ${counted(transcripts, 'transcript')}`;
}

function pruneReport(prune: Prune): string {
  const [removed, kept] = prune.dryRun ? ['Would remove', 'Would keep'] : ['Removed', 'Kept'];
  return [
    `${removed} ${prunedCounts(prune)}, ${counted(prune.events, 'event')} in all.`,
    ...Object.entries(prune.kept).map(
      ([reason, count]) => `${kept} ${count} for ${KEPT_FOR[reason as KeepReason]}.`,
    ),
  ].join('\n');
}
