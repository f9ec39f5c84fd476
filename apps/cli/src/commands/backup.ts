import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { HooklineError, ifMissing, messageOf } from '#contracts';
import { connect } from '#sdk';
import { counted } from '#sdk/wording';
import { replaceFileAsync } from '#workspace';
import { requireWholeOutput } from '../output/lost-output.js';
import type { Output } from '../output/output.js';
import { outputOf } from './command.js';
import { isServerStopped } from './with-server.js';

export function addBackupCommands(program: Command): void {
  program
    .command('backup <file>')
    .description('write the whole history to a file, or with "-" to stdout; Hookline may be running or not')
    .action(async (file: string, _flags: object, command: Command) => {
      requireWholeOutput();
      const text = await readBackup(outputOf(command));
      if (file === '-') return pipeline(text, process.stdout, { end: false });
      const events = await save(text, file);
      outputOf(command).result({ file, events }, () => `Wrote ${counted(events, 'event')} to ${file}.`);
    });

  program
    .command('restore <file>')
    .description('fill an empty store from a backup, or with "-" from stdin; Hookline must be stopped')
    .action(async (file: string, _flags: object, command: Command) => {
      const output = outputOf(command);
      const events = await (await import('../server/offline.js')).restoreFrom(file, output);
      output.result(
        { file, events },
        () =>
          `Restored ${counted(events, 'event')}. What was unfinished in them ends as interrupted when Hookline starts. No named token is restored.`,
      );
    });
}

async function readBackup(output: Output): Promise<AsyncIterable<Uint8Array | string>> {
  try {
    return await connect().history.backup();
  } catch (error) {
    if (!isServerStopped(error)) throw error;
    return (await import('../server/offline.js')).backUpStore(output);
  }
}

/** Returns the number of events. A failure leaves an earlier backup whole. */
async function save(text: AsyncIterable<Uint8Array | string>, file: string): Promise<number> {
  if ((await stat(file).catch(ifMissing))?.isFile() === false)
    throw new HooklineError('invalid-request', `${file} is not a file; "-" writes to stdout`);
  let header = '';
  async function* noteHeader(pieces: typeof text): typeof text {
    for await (const piece of pieces) {
      if (!header.includes('\n')) header += Buffer.from(piece).toString('utf8', 0, 1000);
      yield piece;
    }
  }
  await replaceFileAsync(file, noteHeader(text), 0o600).catch((error: unknown) => {
    throw new HooklineError('unavailable', `no backup was written to ${file}: ${messageOf(error)}`);
  });
  return (JSON.parse(header.slice(0, header.indexOf('\n'))) as { events: number }).events;
}
