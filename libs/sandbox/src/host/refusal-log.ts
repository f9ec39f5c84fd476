import { appendFileSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { refusalText } from '#contracts/sandbox';
import type { Access } from '#contracts/sandbox';
import { ancestors } from '#workspace';
import { isWithin, isWithinAny } from '../paths.js';
import { canRead, canWrite } from '../policy.js';
import type { Policy } from '../policy.js';
import { ERROR_REACH, suspectedRefusals } from '../refusals.js';
import { follow } from './links.js';

const MOST_REFUSALS = 20;
const MOST_SUSPECTS = 1000;
/** A person is never prompted to open these, though they can. */
const CREDENTIALS = [
  '.ssh',
  '.aws',
  '.gnupg',
  '.kube',
  '.azure',
  '.config/gcloud',
  '.config/gh',
  '.git-credentials',
];

export interface Watched {
  policy: Policy;
  home: string;
  /** What is closed for a reason, so that to allow it is never the remedy. */
  closed: string[];
  withheld: string[];
  /** The hosts that a program calls for its own statistics, and works without. */
  idleHosts: string[];
}

/** What one sandbox has refused. The process inside can read it in `file`, as it happens. */
export class RefusalLog {
  readonly refused: Access[] = [];
  private readonly checked = new Set<string>();

  constructor(
    readonly file: string,
    private readonly watched: Watched,
  ) {
    writeFileSync(file, '');
  }

  add(access: Access): void {
    const { kind, value } = access;
    const isKnown = this.refused.some((each) => each.kind === kind && each.value === value);
    const isIdle = kind === 'host' && this.watched.idleHosts.some((host) => `.${value}`.endsWith(`.${host}`));
    if (isKnown || isIdle || this.refused.length === MOST_REFUSALS) return;
    this.refused.push(access);
    appendFileSync(this.file, `${refusalText(access)}\n`);
  }

  /** Passes a program's output on. An error may be split between two chunks, so a last line is read with the next. */
  async *watch(chunks: AsyncIterable<string>): AsyncGenerator<string, void> {
    let rest = '';
    for await (const chunk of chunks) {
      const text = rest + chunk;
      const end = Math.max(text.lastIndexOf('\n') + 1, text.length - ERROR_REACH * 2);
      this.read(text[end - 1] === '\n' || end <= 0 ? text.slice(0, end) : text);
      rest = text.slice(end);
      yield chunk;
    }
    this.read(rest);
  }

  read(output: string): void {
    for (const suspect of suspectedRefusals(output)) {
      const key = `${suspect.kind} ${suspect.value}`;
      if (this.checked.has(key) || this.checked.size === MOST_SUSPECTS) continue;
      this.checked.add(key);
      const access = this.confirmed(suspect);
      if (access) this.add(access);
    }
  }

  private confirmed(suspect: Access): Access | undefined {
    const { policy, withheld } = this.watched;
    const { kind, value } = suspect;
    if (kind === 'env') return withheld.includes(value) ? suspect : undefined;
    if (kind !== 'port') return this.confirmedPath(suspect);
    return !policy.ports.includes(Number(value)) && isListening(Number(value)) ? suspect : undefined;
  }

  private confirmedPath({ kind, value }: Access): Access | undefined {
    const { policy, home, closed } = this.watched;
    const named = resolve(value.replace(/^~/, () => home));
    const path = kind === 'write' ? ancestors(named).find((each) => existsSync(each)) : named;
    const real = path === undefined ? undefined : follow(path)?.real;
    if (path === undefined || real === undefined) return undefined;
    const isOpen = kind === 'write' ? canWrite(policy, real) : canRead(policy, real);
    const shut = [...closed, ...CREDENTIALS.map((name) => join(home, name))];
    const isTooWide = dirname(real) === '/' || shut.some((each) => isWithin(each, real));
    if (isOpen || isTooWide || isWithinAny(real, shut)) return undefined;
    // To use a socket is to have the powers of the server behind it.
    return {
      kind: statSync(real).isSocket() ? 'write' : kind,
      value: isWithin(path, home) ? `~${path.slice(home.length)}` : path,
    };
  }
}

/** Reads the kernel's table, so that no server is disturbed. Only Linux keeps a sandbox from the machine's ports. */
function isListening(port: number): boolean {
  const entry = new RegExp(`:${port.toString(16).toUpperCase().padStart(4, '0')} 0+:0000 0A `);
  return ['/proc/net/tcp', '/proc/net/tcp6'].some(
    (table) => existsSync(table) && entry.test(readFileSync(table, 'utf8')),
  );
}
