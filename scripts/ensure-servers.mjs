// Installs nats-server, PostgreSQL, Chromium, Git LFS and the sandbox's programs with the system's package manager, if they are
// missing and that needs no password. It needs only Node itself.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NEEDS = [
  { programs: ['nats-server'], apt: 'nats-server', brew: 'nats-server' },
  { programs: ['initdb', 'postgres'], apt: 'postgresql', brew: 'postgresql@17' },
  { programs: ['git-lfs'], apt: 'git-lfs', brew: 'git-lfs' },
  { programs: ['chromium'], apt: 'chromium', brew: 'chromium' },
  ...(process.platform === 'linux'
    ? [{ programs: ['bwrap', 'socat', 'ip'], apt: 'bubblewrap socat iproute2' }]
    : []),
];

/** Debian and Homebrew both keep PostgreSQL's programs off PATH. */
export function searchPath() {
  const versions = ['/usr/lib/postgresql', '/opt/homebrew/opt', '/usr/local/opt'].flatMap((parent) =>
    (existsSync(parent) ? readdirSync(parent) : [])
      .filter((name) => /^(postgresql@)?(1[5-9]|[2-9]\d)$/.test(name))
      .map((name) => join(parent, name, 'bin')),
  );
  return [...process.env.PATH.split(delimiter), ...versions.reverse(), '/usr/sbin'];
}

const has = (program) => searchPath().some((folder) => existsSync(join(folder, program)));
const missing = () => NEEDS.filter(({ programs }) => !programs.every(has));

function install(needs) {
  const apt = `apt-get update && apt-get install -y --no-install-recommends ${needs.map((need) => need.apt).join(' ')}`;
  const brew = `brew install ${needs.map((need) => need.brew).join(' ')}`;
  const run = (...argv) => spawnSync(argv[0], argv.slice(1), { stdio: ['ignore', 2, 2] });
  if (has('apt-get')) {
    const sudo = process.getuid() === 0 ? [] : ['sudo', '--non-interactive'];
    run(...sudo, 'env', 'DEBIAN_FRONTEND=noninteractive', 'sh', '-c', apt);
    return `Run: sudo sh -c '${apt}'`;
  }
  if (!has('brew'))
    return 'Install nats-server 2.9.10+, PostgreSQL 15+, Chromium, Git LFS and, on Linux, bubblewrap, socat and iproute2, and put their programs on PATH.';
  run('sh', '-c', brew);
  return `Run: ${brew}`;
}

if (missing().length > 0) {
  const advice = install(missing());
  const absent = missing().flatMap(({ programs }) => programs);
  if (absent.length > 0) {
    console.error(`This needs ${absent.join(', ')}, which could not be installed.\n${advice}`);
    process.exit(1);
  }
}
