import type { Command } from 'commander';
import { BUILT_IN_SPELLINGS, HooklineError, isTypoOf, KIB, LIMITS, messageOf } from '#contracts';
import type { HooklineEvent, JsonObject } from '#contracts';
import { connect } from '#sdk';
import type { EventQuery } from '#sdk';
import { eventLine, subjectColumn } from '../output/history.js';
import { table, when } from '../output/layout.js';
import { paint } from '../output/output.js';
import type { Output } from '../output/output.js';
import { connectAsUser, jsonObject, latest, limitOption, outputOf, printLatest } from './command.js';
import { reconnecting } from './reconnecting.js';
import { printOutcome, waitOption } from './wait.js';

const STDIN = '-';

interface EmitFlags {
  data?: JsonObject | typeof STDIN;
  subject?: string;
  id?: string;
  wait?: boolean;
}

interface ListFlags {
  type?: string;
  subject?: string;
  all?: boolean;
  follow?: boolean;
  limit?: number;
}

export function addEventCommands(program: Command): void {
  program
    .command('emit <type>')
    .description('emit an event, which fires hooks and changes no task')
    .option('--data <json>', 'its variables; "-" reads them from stdin', (value) =>
      value === STDIN ? STDIN : jsonObject(value),
    )
    .option('--subject <subject>', 'what it is about; events about one subject are handled in order')
    .option('--id <id>', 'an id of your own; a repeated id is stored once')
    .addOption(waitOption())
    .action(async (type: string, { wait, data: given, ...event }: EmitFlags, command: Command) => {
      const data = given === STDIN ? await dataFromStdin() : given;
      const receipt = await connectAsUser().emit({ type, data, ...event });
      const headline = `${receipt.duplicate ? 'Already stored:' : 'Emitted'} ${receipt.type} ${receipt.id}`;
      const likely = [...BUILT_IN_SPELLINGS.keys()].find((known) => isTypoOf(type, known));
      if (likely !== undefined && !BUILT_IN_SPELLINGS.has(receipt.type))
        outputOf(command).note(
          `warning: "${type}" is not one of Hookline's own types; did you mean "${likely}"?`,
        );
      await printOutcome(outputOf(command), receipt, headline, [receipt], wait);
    });

  program
    .command('events')
    .description('show the history')
    .option('--type <pattern>', 'only one type, or a pattern such as "task:*"')
    .option('--subject <subject>', 'only those about one subject')
    .option('--all', "include Hookline's own record of hooks, executions and actions")
    .option('--follow', 'go on printing events as they happen')
    .addOption(limitOption())
    .action(async ({ type, subject, all = false, follow, limit }: ListFlags, command: Command) => {
      const output = outputOf(command);
      const filter = { type, subject, records: all || type !== undefined };
      const { events } = connect();
      const list: typeof events.list = (page) => events.list({ ...filter, ...page });
      if (follow) await followEvents(output, filter, await latest(output, list, limit));
      else await printLatest(output, limit, { list, describe: eventTable, empty: 'No events.' });
    });
}

async function dataFromStdin(): Promise<JsonObject> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((bytes += chunk.length) > LIMITS.requestBytes)
      throw new HooklineError(
        'invalid-request',
        `stdin is far over an event's limit of ${LIMITS.eventBytes / KIB} KiB`,
      );
  }
  try {
    return jsonObject(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch (error) {
    throw new HooklineError('invalid-request', `stdin cannot be the event's data. ${messageOf(error)}`);
  }
}

async function followEvents(output: Output, filter: EventQuery, earlier: HooklineEvent[]): Promise<never> {
  let after = 0;
  const print = (event: HooklineEvent): void => {
    after = event.position;
    output.result(event, () => eventLine(event));
  };
  earlier.forEach(print);
  for (;;) {
    await reconnecting(output, async ({ events }) => {
      for await (const event of events.follow({ ...filter, after })) print(event);
    });
  }
}

function eventTable(events: HooklineEvent[]): string {
  return table(events, {
    POSITION: ({ position }) => position,
    TIME: ({ time }) => when(time),
    TYPE: ({ type }) => type,
    SUBJECT: subjectColumn,
    BY: ({ user }) => user,
    EVENT: ({ id }) => paint.dim(id),
  });
}
