import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { hasCode, LIMITS, messageOf, MIB } from '#contracts';
import type { FileContent } from '#contracts';

/** Reads one byte past the limit, which is enough to refuse a file of any size. */
export function readBytes(root: string, path: string): Promise<Uint8Array | Error> {
  return buffer(createReadStream(resolve(root, path), { end: LIMITS.definitionFileBytes })).catch(
    (error: unknown) => {
      if (hasCode(error, 'EISDIR')) return new Error('this is a folder; name the files in it');
      return new Error(
        hasCode(error, 'ENOENT') ? 'there is no such file' : `cannot read it: ${messageOf(error)}`,
      );
    },
  );
}

export function decode(bytes: Uint8Array | Error, limit: number = LIMITS.definitionFileBytes): string {
  if (bytes instanceof Error) throw bytes;
  if (bytes.length > limit) {
    throw new Error(`the file is over the limit of ${limit / MIB} MiB; split it up`);
  }
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error('the file is not UTF-8 text; save it as UTF-8');
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
}

export function contentOf(bytes: Uint8Array | Error): FileContent {
  try {
    return { text: decode(bytes) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

export async function readContent(root: string, path: string): Promise<FileContent> {
  return contentOf(await readBytes(root, path));
}

export function bytesOf(content: FileContent): Uint8Array | Error {
  return 'text' in content ? Buffer.from(content.text) : new Error(content.error);
}
