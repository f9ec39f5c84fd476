import { delimiter, dirname, resolve } from 'node:path';
import which from 'which';
import { BIN_DIR } from './installation.js';

/** The PATH of what Hookline starts, which always has `hookline` and `node`. */
export function childPath(inherited = process.env.PATH): string {
  return [BIN_DIR, inherited, dirname(process.execPath)].filter(Boolean).join(delimiter);
}

export async function hasProgram(program: string, cwd: string, path?: string): Promise<boolean> {
  const name = program.includes('/') ? resolve(cwd, program) : program;
  return (await which(name, { path: childPath(path), nothrow: true })) !== null;
}
