import { existsSync, mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { sandboxIn } from '#contracts/sandbox';
import type { SandboxSettings } from '#contracts/sandbox';
import type { Variables } from '#contracts/task-environment';
import type { Workspace } from '#workspace';
import { frozenPaths } from '../frozen-paths.js';
import { isWithinAny } from '../paths.js';
import { policyFor } from '../policy.js';
import type { Policy } from '../policy.js';
import { registriesIn } from '../registries.js';
import { cacheFolderOf, cacheVariables } from './caches.js';
import { removeLeftFolder } from './left-files.js';
import { follow } from './links.js';
import type { Followed } from './links.js';
import { RefusalLog } from './refusal-log.js';
import { repositoryOf } from './repository.js';
import { usersSettings } from './stand-ins.js';
import type { StandIn } from './stand-ins.js';
import { isSandboxOffHere, sandboxProblem } from './support.js';
import { programPaths, toolchainPaths } from './toolchains.js';

/** Where a task's code runs, and what it needs that others do not. */
export interface Confinement {
  /** The workspace's folder in one of Hookline's checkouts. */
  checkout: string;
  /** The checkout's tracked files, from its top, if neither they nor its repository may change. */
  unchanging?: string[];
  programs?: string[];
  read?: string[];
  write?: string[];
  /** Read-only, although they are inside a folder of `write`. */
  frozen?: string[];
  hosts?: string[];
  urls?: string[];
  idleHosts?: string[];
  /** It gets no network at all, and so starts sooner. */
  isOffline?: boolean;
}

interface Program {
  argv: string[];
  cwd: string;
  env: Variables;
  /** Set for the program alone, and not for the processes that hold the sandbox up. */
  inside: Variables;
  withheld: string[];
}

interface SandboxRequest extends Program {
  confinement: Confinement;
  settings: SandboxSettings;
  workspace: Workspace;
}

/** One process's sandbox. Start `argv`, and call `close` when that has ended. */
export class Sandbox {
  private constructor(
    readonly argv: string[],
    readonly log: RefusalLog,
    readonly close: () => Promise<void>,
  ) {}

  /** Nothing if the sandbox is off, on this machine or by the settings in the program's variables. */
  static async around(
    program: Program,
    confinement: Confinement,
    workspace: Workspace,
  ): Promise<Sandbox | undefined> {
    const settings = sandboxIn(program.env);
    if (settings === 'off' || isSandboxOffHere()) return undefined;
    const problem = await sandboxProblem();
    if (problem !== undefined) throw new Error(problem);
    return Sandbox.open({ ...program, confinement, settings, workspace });
  }

  private static async open(request: SandboxRequest): Promise<Sandbox> {
    // A socket's path must be short and plain, which TMPDIR may not be.
    const folder = mkdtempSync(join(realpathSync('/tmp'), 'hookline-sandbox-'));
    try {
      const [{ wrap }, plan] = await Promise.all([import('./wrap.js'), planOf(request, folder)]);
      const log = new RefusalLog(join(plan.start, 'refusals'), {
        ...plan,
        withheld: request.withheld,
        idleHosts: request.confinement.idleHosts ?? [],
      });
      const wrapped = await wrap({
        ...request,
        ...plan,
        folder: plan.start,
        variables: {
          ...plan.variables,
          ...request.inside,
          HOOKLINE_CHECKOUT: request.confinement.checkout,
          HOOKLINE_REFUSALS: log.file,
        },
        api: request.env.HOOKLINE_URL ?? '',
        isOffline: request.confinement.isOffline,
        onRefusal: log.add.bind(log),
      });
      return new Sandbox(['/bin/sh', '-c', `exec ${wrapped.line}`], log, () => {
        wrapped.close();
        return removeLeftFolder(folder);
      });
    } catch (error) {
      await removeLeftFolder(folder);
      throw error;
    }
  }
}

interface Plan {
  policy: Policy;
  home: string;
  closed: string[];
  start: string;
  variables: Variables;
  standIns: StandIn[];
}

async function planOf(
  { env, confinement, settings, workspace }: SandboxRequest,
  folder: string,
): Promise<Plan> {
  const [home, repository] = [homedir(), repositoryOf(workspace)];
  const [start, temporary] = [join(folder, 'start'), join(folder, 'tmp')];
  const caches = join(cacheFolderOf(workspace), 'packages');
  const inSettings = (path: string): string =>
    resolve(
      workspace.root,
      path.replace(/^~(?=\/|$)/, () => home),
    );
  for (const path of [start, temporary, caches]) mkdirSync(path, { recursive: true, mode: 0o700 });
  for (const path of settings.write.map(inSettings))
    if (!existsSync(path)) mkdirSync(path, { recursive: true });

  // The worker's own variables say where things are. Those of a task's command may name its checkout.
  const variables = {
    ...cacheVariables(caches, process.env, home),
    TMPDIR: temporary,
    TMP: undefined,
    TEMP: undefined,
  };
  const users = await usersSettings(workspace, { env: process.env, home, caches });
  const top = repository.topOf(confinement.checkout);
  const writable = [top, temporary, caches, ...(confinement.write ?? [])];
  const changeable = realPaths([...writable, ...settings.write.map(inSettings)]);
  const links: Followed['links'] = [];
  // A link that a task could have made must open nothing.
  const reach = (paths: string[]): string[] =>
    paths.flatMap((path) => {
      const found = follow(path);
      if (!found || found.links.some(([link]) => isWithinAny(link, changeable))) return [];
      links.push(...found.links);
      return found.real;
    });

  const guarded = realPaths([
    workspace.stateDir,
    workspace.dataDir,
    envPaths('hookline', { suffix: '' }).config,
  ]);
  const others = realPaths([...repository.folders, dirname(top), cacheFolderOf(workspace), tmpdir()]);
  const tools = [
    ...toolchainPaths({ ...process.env, ...variables }, home),
    ...(confinement.programs ?? []).flatMap((program) => programPaths(program, home)),
  ];
  const policy = policyFor({
    platform: process.platform,
    home: reach([home])[0] ?? home,
    others,
    guarded,
    needs: {
      read: [
        ...reach(tools).filter((path) => !others.includes(path)),
        ...reach([start, ...repository.objects, ...(confinement.read ?? [])]),
      ],
      write: reach(writable),
      frozen: [
        ...(confinement.unchanging ? frozenIn(top, confinement.unchanging) : []),
        ...realPaths(confinement.frozen ?? []),
      ],
    },
    allowed: {
      read: reach(settings.read.map(inSettings)),
      write: reach(settings.write.map(inSettings)),
      hosts: [...settings.hosts, ...(confinement.hosts ?? [])],
      ports: settings.ports,
    },
    urls: [env.HOOKLINE_URL ?? '', ...registriesIn(env), ...users.urls, ...(confinement.urls ?? [])],
  });
  return {
    ...{ policy, home, start },
    variables: { ...variables, JAVA_TOOL_OPTIONS: env.JAVA_TOOL_OPTIONS },
    closed: [...guarded, ...realPaths([...repository.folders, dirname(top), folder])],
    standIns: [
      ...links.map(([path, target]) => ({ path, target })),
      ...users.standIns.map((standIn) => ({ ...standIn, path: placeOf(standIn.path, links) })),
    ],
  };
}

/** Only what is there, and is no link, can be mounted. */
function frozenIn(top: string, tracked: string[]): string[] {
  const real = realpathSync(top);
  const paths = ['.git', ...frozenPaths(tracked)].map((path) => join(real, path));
  return paths.filter((path) => follow(path)?.real === path);
}

/** Where a path leads in the sandbox, which has these links. */
function placeOf(path: string, links: Followed['links']): string {
  const [link, target] = links.find(([each]) => path.startsWith(`${each}/`)) ?? [];
  if (link === undefined || target === undefined) return path;
  return placeOf(resolve(dirname(link), target) + path.slice(link.length), links);
}

function realPaths(paths: string[]): string[] {
  return paths.flatMap((path) => follow(path)?.real ?? []);
}
