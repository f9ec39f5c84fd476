import { isUtf8 } from 'node:buffer';
import { mkdir, readdir, readFile, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { HOOK_ADAPTERS } from '#agent-hooks';
import { HooklineError, ifMissing } from '#contracts';
import type { Vendor } from '#contracts';
import { withHooks, withoutHooks } from './hook-file.js';

export interface Installed {
  cli: Vendor;
  path: string;
  change: 'added' | 'kept' | 'removed' | 'absent';
  advice?: string;
}

/** Every file is read before any is written, so that a mistake in one file changes none. */
export async function installHooks(root: string, clis: Vendor[], isRemoval: boolean): Promise<Installed[]> {
  const edits = await Promise.all(
    clis.map(async (cli) => {
      const before = await read(root, HOOK_ADAPTERS[cli].file);
      return { cli, before, after: (isRemoval ? withoutHooks : withHooks)(cli, before) };
    }),
  );
  const installed: Installed[] = [];
  for (const { cli, before, after } of edits) {
    const { file: path, advice } = HOOK_ADAPTERS[cli];
    if (after !== before) await write(root, path, after);
    installed.push(
      isRemoval
        ? { cli, path, change: after === before ? 'absent' : 'removed' }
        : { cli, path, change: after === before ? 'kept' : 'added', advice },
    );
  }
  return installed;
}

async function read(root: string, path: string): Promise<string> {
  const bytes = (await readFile(join(root, path)).catch(ifMissing)) ?? Buffer.of();
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
  throw new HooklineError('invalid-request', `${path} is not UTF-8 text; no file was changed`);
}

async function write(root: string, path: string, text: string | undefined): Promise<void> {
  if (text !== undefined) {
    await mkdir(join(root, dirname(path)), { recursive: true });
    await writeFile(join(root, path), text);
    return;
  }
  await rm(join(root, path));
  for (let folder = dirname(path); folder !== '.'; folder = dirname(folder))
    if ((await readdir(join(root, folder))).length === 0) await rmdir(join(root, folder)).catch(ifMissing);
}
