import { basename, extname, relative } from 'node:path';
import { z } from 'zod';
import { field } from '#actions';
import { foldName, isJsonObject } from '#contracts';
import type { JsonObject } from '#contracts';
import { readSource } from '#hooks';
import type { NewChain } from '#tasks';
import { brief } from '../output/layout.js';
import { checkedHooks } from './task-file.js';
import type { ReadContext } from './task-file.js';

const { list, name, text, word } = field;

export type ChainFile = NewChain<JsonObject> & { taskOrder: string[]; file?: string };

const id = word.pipe(name);
const chainFile = z.looseObject({
  id: id.optional(),
  chainId: id.optional(),
  title: text.optional(),
  requestId: id.optional(),
  dependsOn: list(id).default([]),
  // An entry may be the path of the task's file.
  taskOrder: list(word.transform((entry) => entry.replace(/^.*[\\/]|\.md$/gi, ''))).default([]),
});

export async function readChainFile(
  path: string,
  { root, workspace, diagnostics }: ReadContext,
): Promise<ChainFile | undefined> {
  const file = await readSource(root, relative(root, path));
  const content = isJsonObject(file.content)
    ? Object.fromEntries(
        Object.entries(file.content).flatMap(([key, value]) =>
          value === null || value === '' ? [] : [[ownSpelling(key), value]],
        ),
      )
    : file.content;
  const given = file.isBroken ? undefined : file.check(chainFile, content ?? '', []);
  let chain: ChainFile | undefined;
  if (given) {
    const { id, chainId, title, requestId, dependsOn, taskOrder, hooks: _, ...metadata } = given;
    const subject = id ?? chainId ?? basename(path, extname(path));
    const hooks = checkedHooks(file, given as JsonObject, { kind: 'chain', subject }, workspace);
    chain = {
      id: subject,
      title: brief(title, 500) || undefined,
      requestId,
      dependsOn,
      taskOrder,
      hooks,
      metadata: metadata as JsonObject,
      file: file.name,
    };
  }
  diagnostics.push(...file.diagnostics);
  return file.isBroken ? undefined : chain;
}

/** `DependsOn` and `depends_on` are `dependsOn`. */
function ownSpelling(key: string): string {
  return Object.keys(chainFile.shape).find((own) => foldName(own) === foldName(key)) ?? key;
}
