import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  cleanupBwrapMountPoints,
  wrapCommandWithSandboxLinux,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/linux-sandbox-utils.js';
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { getDefaultWritePaths } from '@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-utils.js';
import which from 'which';
import type { Access } from '#contracts/sandbox';
import type { Variables } from '#contracts/task-environment';
import { shellLine } from '#workspace';
import { isWithinAny } from '../paths.js';
import { canRead, canWrite } from '../policy.js';
import type { Policy } from '../policy.js';
import { Network } from './network.js';
import type { StandIn } from './stand-ins.js';

export interface Start {
  policy: Policy;
  argv: string[];
  cwd: string;
  /** Set inside, over those that the library sets. They are written to a file, so they hold no secret. */
  variables: Variables;
  standIns: StandIn[];
  /** Private. The sandbox can read it, and not change it. */
  folder: string;
  /** The address of Hookline's API. */
  api: string;
  isOffline?: boolean;
  onRefusal: (access: Access) => void;
}

export interface Wrapped {
  /** For `/bin/sh -c`. */
  line: string;
  close(): void;
}

/** The ports on which the library's two bridges to the proxy listen inside. */
const BRIDGE_PORTS = [3128, 1080];
const MOST_WAITS = 2000;

/** The library would send private addresses past the proxy, and inside they lead nowhere. */
const LOCAL = 'localhost,127.0.0.1,::1';

/** For the tools that do not read HTTP_PROXY by themselves. */
const PROXY_VARIABLES = [
  `export NO_PROXY=${LOCAL} no_proxy=${LOCAL} NODE_USE_ENV_PROXY=1`,
  'export YARN_HTTP_PROXY="$HTTP_PROXY" YARN_HTTPS_PROXY="$HTTP_PROXY"',
];
const JAVA_PROXY = ['http', 'https']
  .map((each) => `-D${each}.proxyHost=localhost -D${each}.proxyPort=${BRIDGE_PORTS[0]}`)
  .join(' ');

export async function wrap(start: Start): Promise<Wrapped> {
  const network = new Network(start.policy, start.onRefusal);
  const close = (): void => {
    network.close();
    cleanupBwrapMountPoints();
  };
  try {
    const variables = {
      ...start.variables,
      HOOKLINE_API_SOCKET: await network.leadTo(start.api, start.folder),
    };
    return {
      line: await (process.platform === 'linux' ? onLinux : onMacos)({ ...start, variables }, network),
      close,
    };
  } catch (error) {
    network.close();
    throw error;
  }
}

async function onLinux(start: Start, network: Network): Promise<string> {
  const { policy, folder } = start;
  const [bwrapPath, socatPath] = await Promise.all([which('bwrap'), which('socat')]);
  const { proxy, ports = [] } = start.isOffline ? {} : await network.listenIn(folder);
  const forwarded = ports.filter(([port]) => !BRIDGE_PORTS.includes(port));
  const bridges = forwarded.map(([port, socket]) =>
    shellLine(
      socatPath,
      `TCP4-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr,nodelay,backlog=512`,
      `UNIX-CONNECT:${socket}`,
    ),
  );
  const command = startScript(start, [
    ...bridges.map((bridge) => `(${bridge} </dev/null >/dev/null 2>&1 &)`),
    // A hidden folder is an empty one in memory, so the stand-ins can be copied to their own paths.
    `cp -RPn ${shellLine(`${writeStandIns(start)}/.`)} / 2>/dev/null`,
    ...(proxy ? [untilListening(BRIDGE_PORTS.length + bridges.length)] : []),
    `export MAVEN_OPTS="$MAVEN_OPTS ${JAVA_PROXY} -Daether.connector.http.useSystemProperties=true -Dmaven.repo.local=$XDG_CACHE_HOME/maven" GRADLE_OPTS="$GRADLE_OPTS ${JAVA_PROXY}"`,
  ]);
  return wrapCommandWithSandboxLinux({
    command,
    bwrapPath,
    socatPath,
    binShell: '/bin/sh',
    needsNetworkRestriction: true,
    httpSocketPath: proxy,
    socksSocketPath: proxy,
    readConfig: {
      // The library mounts a readable folder over a writable one inside it, unless that is hidden and opened anew.
      denyOnly: [...policy.hidden, ...policy.write.filter((path) => isWithinAny(path, policy.read))],
      allowWithinDeny: policy.read,
    },
    writeConfig: { allowOnly: policy.write, denyWithinAllow: policy.frozen },
    // Tools such as tsx need their own. The machine's sockets are files, and those are hidden.
    allowAllUnixSockets: true,
    // The library would pass on this process's value, with any credential in it.
    unsetEnvVars: ['JAVA_TOOL_OPTIONS'],
    // The library searches this process's folder for files to protect. That is the user's checkout, which is hidden whole.
    // With no command the search fails at once, and the library goes on.
    ripgrepConfig: { command: '' },
  });
}

async function onMacos(start: Start, network: Network): Promise<string> {
  const { policy, standIns } = start;
  const { port, token } = await network.listenOnLoopback();
  const copies = writeStandIns(start);
  const pointers = standIns.flatMap((each) =>
    'content' in each && each.variable && !canRead(policy, each.path)
      ? `export ${shellLine(`${each.variable}=${join(copies, each.path)}`)}`
      : [],
  );
  const devices = getDefaultWritePaths().filter((path) => path.startsWith('/dev/'));
  return wrapCommandWithSandboxMacOS({
    command: startScript(start, pointers),
    binShell: '/bin/sh',
    needsNetworkRestriction: true,
    httpProxyPort: port,
    proxyAuthToken: token,
    readConfig: { denyOnly: policy.hidden, allowWithinDeny: [...policy.read, ...policy.write] },
    writeConfig: { allowOnly: [...devices, ...policy.write], denyWithinAllow: policy.frozen },
    unsetEnvVars: ['JAVA_TOOL_OPTIONS'],
    allowUnixSockets: [start.folder, ...policy.write],
    allowLocalBinding: true,
    allowGitConfig: true,
    allowPty: true,
  });
}

/** Returns the command that runs the script. */
function startScript({ argv, cwd, variables, folder }: Start, preparation: string[]): string {
  const lines = [
    // The program's own PATH may lack the system's folders.
    'given=$PATH PATH=$PATH:/usr/bin:/bin',
    ...PROXY_VARIABLES,
    ...Object.entries(variables).map(([name, value]) =>
      value === undefined ? `unset ${name}` : `export ${shellLine(`${name}=${value}`)}`,
    ),
    ...preparation,
    'PATH=$given',
    `cd ${shellLine(cwd)} && exec ${shellLine(...argv)}`,
  ];
  const script = join(folder, 'start');
  writeFileSync(script, lines.join('\n'));
  return shellLine('/bin/sh', script);
}

/** The bridges start in the background, and a quick program would find their ports closed. */
function untilListening(count: number): string {
  return `waits=0
until [ $((waits += 1)) -gt ${MOST_WAITS} ]; do
  listening=0
  for table in /proc/net/sockstat /proc/net/sockstat6; do
    [ -r $table ] && while read -r kind _ sockets _; do
      case $kind in TCP:|TCP6:) listening=$((listening + sockets)); break; esac
    done <$table
  done
  [ $listening -ge ${count} ] && break
  sleep 0.003
done`;
}

/** Returns a folder that has each stand-in at its path. */
function writeStandIns({ standIns, policy, folder }: Start): string {
  const top = join(folder, 'stand-ins');
  mkdirSync(top);
  const placed: string[] = [];
  for (const standIn of standIns) {
    const isLink = 'target' in standIn;
    const isNeeded = !canRead(policy, standIn.path) || (isLink && canWrite(policy, standIn.path));
    // A path below a link that is placed already would be written wherever that leads.
    if (
      !isNeeded ||
      isWithinAny(standIn.path, placed) ||
      placed.some((path) => isWithinAny(path, [standIn.path]))
    )
      continue;
    placed.push(standIn.path);
    const path = join(top, standIn.path);
    mkdirSync(dirname(path), { recursive: true });
    if (isLink) symlinkSync(standIn.target, path);
    else writeFileSync(path, standIn.content);
  }
  return top;
}
