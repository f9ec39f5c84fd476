import { basename } from 'node:path';
import { workspaceKey } from '#workspace';
import type { Workspace } from '#workspace';

export const RESTART_SECONDS = 10;

export interface ServiceDefinition {
  command: [string, ...string[]];
  logPath: string;
  environment: Record<string, string>;
  privateEnvironment: Record<string, string>;
  stopSeconds: number;
}

/** systemd or launchd. */
export interface ServiceManager {
  name: string;
  path: string;
  /** Where the log must be, if the manager may not write in every repository. */
  logPath?: string;
  leaves: string[];
  files(service: ServiceDefinition): Record<string, string>;
  start: string[][];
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
