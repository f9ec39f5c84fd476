import { randomBytes } from 'node:crypto';
import { delimiter } from 'node:path';
import getPort from 'get-port';
import which from 'which';
import { HooklineError } from '#contracts';
import type { Program } from './child.js';

export const LOOPBACK = '127.0.0.1';

export interface LocalServer {
  url: string;
  program: Program;
}

export function newPassword(): string {
  return randomBytes(24).toString('hex');
}

export function freePort(wanted?: number): Promise<number> {
  return getPort({ host: LOOPBACK, port: wanted });
}

/** `variable` is the setting that would make the program unnecessary. */
export async function findProgram(name: string, variable: string, beyondPath: string[]): Promise<string> {
  const path = [process.env.PATH, ...beyondPath].join(delimiter);
  const found = await which(name, { path, nothrow: true });
  if (found !== null) return found;
  throw new HooklineError(
    'not-found',
    `--cluster needs ${name}, which is not on PATH; install it, or set ${variable}`,
  );
}
