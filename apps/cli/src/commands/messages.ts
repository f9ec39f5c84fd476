import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { TASK_INBOX, taskNamedIn } from '#contracts';
import type { JsonObject } from '#contracts';
import { collect, connect, latestPosition, nextEvent } from '#sdk';
import type { Message, Session } from '#sessions/api';
import { table, when } from '../output/layout.js';
import { paint, plain } from '../output/output.js';
import type { Output } from '../output/output.js';
import { connectAsUser, jsonObject, latest, limitOption, outputOf, printLatest } from './command.js';
import { reconnecting } from './reconnecting.js';

/** Taking a message publishes no event to wait for. */
const DELIVERY_POLL_MS = 500;

interface PostFlags {
  metadata?: JsonObject;
  wait?: boolean;
}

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
    .option('--wait', 'wait until an agent has it; exit 1 if none is at work to take it')
    .action(async (target: string, content: string, { metadata, wait }: PostFlags, command: Command) => {
      const output = outputOf(command);
      const posted = await connectAsUser().messages.post(target, { content, metadata });
      const work = posted.meantFor === undefined ? '' : `, for ${posted.meantFor.replace(':', ' ')}`;
      output.text(`Posted to ${posted.target}${work}.`);
      const message = wait ? { ...posted, readBy: await awaitDelivery(output, posted) } : posted;
      if (wait && message.readBy === undefined) process.exitCode = 1;
      if (output.json || wait === true || work !== '' || posted.target.startsWith(TASK_INBOX))
        output.result(message, () => describeDelivery(message, wait));
    });
}

/** Returns the session that took the message, or nothing once no session is there that could. */
async function awaitDelivery(output: Output, { target, position }: Message): Promise<string | undefined> {
  const isAddressee = (session: Session): boolean =>
    [session.sessionId, session.role, `${TASK_INBOX}${taskNamedIn(session)}`].includes(target);
  for (;;) {
    const { mayBeTaken, readBy } = await reconnecting(output, async ({ sessions, messages }) => {
      const open = [];
      for (const status of ['waiting', 'running'])
        open.push(...(await collect((page) => sessions.list({ ...page, status }))).items);
      const { items } = await messages.list(target, { after: String(position - 1), limit: 1 });
      return {
        mayBeTaken: open.some((each) => !each.question && isAddressee(each)),
        readBy: items[0]?.readBy,
      };
    });
    if (readBy !== undefined || !mayBeTaken) return readBy;
    await sleep(DELIVERY_POLL_MS);
  }
}

function describeDelivery({ target, readBy }: Message, hasWaited?: boolean): string {
  if (readBy !== undefined) return `Delivered to session ${readBy}.`;
  return hasWaited
    ? 'Not delivered, as no agent is at work there. The next one will get it.'
    : `An agent at work gets it at its next tool call; "hookline messages list ${target}" shows whether it has.`;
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
    DELIVERED: ({ target, readBy }) =>
      target === 'control' ? undefined : readBy === undefined ? 'not yet' : 'yes',
    MESSAGE: ({ content }) => plain(content).trimEnd(),
  });
}
