import { isWithinAny, nearestOf } from './paths.js';
import { PUBLIC_REGISTRIES } from './registries.js';

/** What one process may do. For a path, the entry that is nearest to it decides. */
export interface Policy {
  hidden: string[];
  read: string[];
  write: string[];
  /** Read-only, although they are inside a folder of `write`. */
  frozen: string[];
  /** Names, with an optional `*.` before and `:port` after. */
  hosts: string[];
  /** On this machine's loopback. */
  ports: number[];
}

/** Every path is absolute, and has no link in it. */
export interface Surroundings {
  platform: string;
  home: string;
  /** The user's checkout, and the folders that hold other tasks' checkouts and temporary files. */
  others: string[];
  /** Hookline's store and tokens, which no setting opens. */
  guarded: string[];
  /** What the process needs in order to work. */
  needs: Pick<Policy, 'read' | 'write' | 'frozen'>;
  /** What the settings allow. */
  allowed: Pick<Policy, 'read' | 'write' | 'hosts' | 'ports'>;
  /** The API, model providers and registries that this process is set to use. */
  urls: string[];
}

const SYSTEM = '/usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /opt /nix /gnu /snap'.split(' ');
/** Root can read these. */
const SYSTEM_SECRETS = '/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssh /etc/ssl/private'.split(
  ' ',
);
/** A program on macOS reads all over the system's folders, so there the private ones are listed. */
const PRIVATE_ON_MACOS = ['/Users', '/Volumes', '/private/tmp'];

const DEFAULT_PORTS: Partial<Record<string, number>> = { 'http:': 80, 'https:': 443 };

export function policyFor({ platform, home, others, guarded, needs, allowed, urls }: Surroundings): Policy {
  const isLinux = platform === 'linux';
  const unguarded = (paths: string[]): string[] => paths.filter((path) => !isWithinAny(path, guarded));
  const servers = urls.flatMap((url) => serverAt(url) ?? []);
  const hidden = [...(isLinux ? ['/', ...SYSTEM_SECRETS] : PRIVATE_ON_MACOS), home, ...others, ...guarded];
  return {
    hidden: unique(hidden),
    read: unique([...(isLinux ? SYSTEM : []), ...needs.read, ...unguarded(allowed.read)]),
    write: unique([...needs.write, ...unguarded(allowed.write)]),
    frozen: needs.frozen,
    hosts: unique([
      ...PUBLIC_REGISTRIES,
      ...servers.flatMap(({ host, port }) => (isLoopback(host) ? [] : `${host}:${port}`)),
      ...allowed.hosts,
    ]),
    ports: unique([...servers.flatMap(({ host, port }) => (isLoopback(host) ? port : [])), ...allowed.ports]),
  };
}

export function canRead({ hidden, read, write }: Policy, path: string): boolean {
  return nearestOf(path, [...read, ...write]).length >= nearestOf(path, hidden).length;
}

export function canWrite({ hidden, write, frozen }: Policy, path: string): boolean {
  const opening = nearestOf(path, write);
  return opening !== '' && opening.length >= nearestOf(path, hidden).length && !isWithinAny(path, frozen);
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1?\]?)$/i.test(host);
}

export function serverAt(url: string): { host: string; port: number } | undefined {
  if (!URL.canParse(url)) return undefined;
  const { protocol, hostname: host, port } = new URL(url);
  const usual = DEFAULT_PORTS[protocol];
  // In the list of hosts, a star would match others.
  return usual === undefined || host.includes('*') ? undefined : { host, port: Number(port) || usual };
}

function unique<Item>(items: Item[]): Item[] {
  return [...new Set(items)];
}
