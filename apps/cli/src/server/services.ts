import type { Service } from '#engine/service';

export const SERVICES = {
  orchestrator: () => import('../../../orchestrator/src/index.js'),
  'event-store': () => import('../../../event-store/src/index.js'),
  'hook-dispatcher': () => import('../../../hook-dispatcher/src/index.js'),
  watcher: () => import('../../../watcher/src/index.js'),
  'command-worker': () => import('../../../command-worker/src/index.js'),
  'agent-spawner': () => import('../../../agent-spawner/src/index.js'),
  messenger: () => import('../../../messenger/src/index.js'),
  'git-worker': () => import('../../../git-worker/src/index.js'),
} satisfies Record<string, () => Promise<{ service: Service }>>;

export type ServiceName = keyof typeof SERVICES;
export const SERVICE_NAMES = Object.keys(SERVICES) as ServiceName[];

export const REMOTE_SERVICES = {
  'command-worker': () => import('../../../command-worker/src/remote.js'),
  'agent-spawner': () => import('../../../agent-spawner/src/remote.js'),
  'git-worker': () => import('../../../git-worker/src/remote.js'),
};
