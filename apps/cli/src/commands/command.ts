import { InvalidArgumentError, Option } from 'commander';
import type { Command } from 'commander';
import { isJsonObject, messageOf } from '#contracts';
import type { JsonObject } from '#contracts';
import type { Page } from '#engine/api';
import { collect, connect } from '#sdk';
import type { Hookline, ListQuery } from '#sdk';
import { currentUser } from '#workspace';
import { Output } from '../output/output.js';

const HISTORY_ROWS = 50;

export function outputOf(command: Command): Output {
  return new Output(command.optsWithGlobals<{ json?: boolean }>().json ?? false);
}

export function connectAsUser(): Hookline {
  return connect({ user: currentUser() });
}

export function wholeNumber(least: number, most: number): (value: string) => number {
  return (value) => {
    if (/^-?\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

export function repeated(value: string, earlier?: string[]): string[] {
  return [...(earlier ?? []), value];
}

export function jsonObject(value: string): JsonObject {
  let parsed: unknown;
  try {
    parsed = JSON.parse(value);
  } catch (error) {
    throw new InvalidArgumentError(`It is not JSON: ${messageOf(error)}.`);
  }
  if (!isJsonObject(parsed))
    throw new InvalidArgumentError(`It must be a JSON object, such as '{"taskId":"001"}'.`);
  return parsed;
}

export function limitOption(): Option {
  return new Option(
    '--limit <n>',
    `only the latest n (default: ${HISTORY_ROWS}, or all with --json)`,
  ).argParser(wholeNumber(1, 1e9));
}

export interface Listing<Item> {
  list: (page: ListQuery) => Promise<Page<Item>>;
  describe: (items: Item[]) => string;
  empty: string;
}

export async function printAll<Item>(
  output: Output,
  { list, describe, empty }: Listing<Item>,
): Promise<void> {
  const { items } = await collect(list);
  output.result(items, () => (items.length === 0 ? empty : describe(items)));
}

export async function latest<Item>(
  output: Output,
  list: Listing<Item>['list'],
  limit: number | undefined,
): Promise<Item[]> {
  const { items, more } = await collect(
    (page) => list({ ...page, order: 'desc' }),
    limit ?? (output.json ? Infinity : HISTORY_ROWS),
  );
  if (more && limit === undefined) output.note(`Showing the latest ${items.length}; --limit shows more.`);
  return items.reverse();
}

export async function printLatest<Item>(
  output: Output,
  limit: number | undefined,
  { list, describe, empty }: Listing<Item>,
): Promise<void> {
  const items = await latest(output, list, limit);
  output.result(items, () => (items.length === 0 ? empty : describe(items)));
}
