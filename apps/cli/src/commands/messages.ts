import type { Command } from 'commander';
import type { JsonObject } from '#contracts';
import { connect, latestPosition, nextEvent } from '#sdk';
import type { Message } from '#sessions/api';
import { table, when } from '../output/layout.js';
import { paint, plain } from '../output/output.js';
import type { Output } from '../output/output.js';
import { connectAsUser, jsonObject, latest, limitOption, outputOf, printLatest } from './command.js';
import { reconnecting } from './reconnecting.js';

export function addMessageCommands(program: Command): void {
  const messages = program
    .command('messages')
    .description('read and write the inboxes of roles, tasks and sessions');

  messages
    .command('list')
    .description("show an inbox, or a session's conversation")
    .argument('[target]', 'a role, task:ID or a session; "control" is your own inbox', 'control')
    .option('--follow', 'go on printing messages as they arrive')
    .addOption(limitOption())
    .action(
      async (target: string, { follow, limit }: { follow?: boolean; limit?: number }, command: Command) => {
        const output = outputOf(command);
        const list = connect().messages.list.bind(undefined, target);
        if (follow) await followMessages(output, target, await latest(output, list, limit));
        else
          await printLatest(output, limit, {
            list,
            describe: messageTable,
            empty: `No messages for ${target}.`,
          });
      },
    );

  messages
    .command('post <target> <text>')
    .description('post a message to a role, a session, task:ID or workflow:ID/ROLE')
    .option('--metadata <json>', 'values to go with it', jsonObject)
    .action(
      async (target: string, content: string, { metadata }: { metadata?: JsonObject }, command: Command) => {
        const message = await connectAsUser().messages.post(target, { content, metadata });
        outputOf(command).result(
          message,
          () =>
            `Posted to ${message.target}${message.meantFor === undefined ? '' : `, for ${message.meantFor.replace(':', ' ')}`}.`,
        );
      },
    );
}

async function followMessages(output: Output, target: string, earlier: Message[]): Promise<never> {
  let after = '0';
  let seen: number | undefined;
  for (let arrived = earlier; ;) {
    for (const message of arrived) {
      const { position, postedAt, from, content } = message;
      output.result(
        message,
        () => `${paint.dim(when(postedAt))}  ${from === undefined ? '' : `${from}: `}${plain(content)}`,
      );
      after = String(position);
    }
    if (arrived.length === 0 && seen !== undefined)
      await reconnecting(output, (hookline) => nextEvent(hookline, { type: 'message:posted', after: seen }));
    seen = await reconnecting(output, latestPosition);
    arrived = (await reconnecting(output, ({ messages }) => messages.list(target, { after }))).items;
  }
}

function messageTable(messages: Message[]): string {
  return table(messages, {
    TIME: ({ postedAt }) => when(postedAt),
    FROM: ({ from }) => from,
    MESSAGE: ({ content }) => plain(content).trimEnd(),
  });
}
