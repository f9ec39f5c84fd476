import { basename } from 'node:path';
import { workspaceKey } from '#workspace';
import type { Workspace } from '#workspace';

/** How long the manager waits before it starts a server that has failed again. */
export const RESTART_SECONDS = 10;

export interface ServiceDefinition {
  command: [string, ...string[]];
  logPath: string;
  /** Variables that say where things are, and hold no secret. */
  environment: Record<string, string>;
  /** Variables that may hold a secret. */
  privateEnvironment: Record<string, string>;
  /** How long a stop may take before the manager kills the server. */
  stopSeconds: number;
}

/** systemd or launchd, as it applies to one workspace. It only describes files and commands. */
export interface ServiceManager {
  name: string;
  /** The name of the systemd unit or the launchd agent. */
  path: string;
  /** Every path that an installation leaves. */
  leaves: string[];
  /** The content of each file, by its path. */
  files(service: ServiceDefinition): Record<string, string>;
  /** The commands that start the server, now and at each login. */
  start: string[][];
  /** The commands that stop the server, and keep it from starting at login. */
  stop: string[][];
  advice?: string;
}

/** The folder's name makes the service easy to find, and the key tells two checkouts of that name apart. */
export function serviceName(workspace: Workspace): string {
  const words =
    basename(workspace.root)
      .slice(0, 40)
      .match(/[A-Za-z\d]+/g) ?? [];
  return ['hookline', ...words, workspaceKey(workspace).slice(0, 8)].join('-');
}
