import { delimiter, dirname, resolve } from 'node:path';
import which from 'which';
import { hasCode } from '#contracts';
import { BIN_DIR } from './installation.js';

/** The PATH of what Hookline starts, which always has `hookline` and `node`. */
export function childPath(inherited = process.env.PATH): string {
  return [BIN_DIR, inherited, dirname(process.execPath)].filter(Boolean).join(delimiter);
}

export async function hasProgram(program: string, cwd: string, path?: string): Promise<boolean> {
  const name = program.includes('/') ? resolve(cwd, program) : program;
  return (await which(name, { path: childPath(path), nothrow: true })) !== null;
}

/** This process's environment, less Hookline's own settings, which hold its credentials. */
export function inheritedEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('HOOKLINE_')));
}

/** A negative `pid` names a group. A process that has ended, or is another user's, is passed over. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (!hasCode(error, 'ESRCH', 'EPERM')) throw error;
  }
}

export function shellLine(...words: string[]): string {
  return words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
}

/** For a command that people read: a plain word is left unquoted. */
export function shellWord(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : shellLine(word);
}

interface Lifeline {
  onCut: string;
  onRelease?: string;
  closing?: string;
}

/**
 * Makes a child die with its parent. The parent holds a pipe, which the child's shell has as descriptor 3, and which the
 * system closes however the parent ends, even by SIGKILL. This shell text watches it in the background, and sets `$!`.
 */
export function watchLifeline({ onCut, onRelease = ':', closing = '' }: Lifeline): string {
  const watch = `trap '' INT TERM; if read -r _ <&3; then ${onRelease}; else ${onCut}; fi`;
  return `(${watch}) </dev/null >/dev/null 2>&1 ${closing} &`;
}
