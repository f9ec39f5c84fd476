import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { HooklineError, messageOf } from '#contracts';
import { decode } from '#hooks';

/** Reads no more than one byte past the limit, so a huge file is refused at once. */
export async function readText(path: string, limit: number): Promise<string> {
  try {
    return decode(await buffer(createReadStream(path, { end: limit })), limit);
  } catch (error) {
    throw new HooklineError('invalid-request', `cannot import ${path}: ${messageOf(error)}`);
  }
}
