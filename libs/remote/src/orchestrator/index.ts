import type { Part } from '#engine/http';
import { RemoteWork } from '#tasks/orchestrator';
import { RemoteHandlers } from './handlers.js';
import { Leases } from './leases.js';
import { RemoteAgents } from './remote-agents.js';

export const REMOTE_PART: Part = {
  handlers: [RemoteHandlers],
  providers: [Leases, { provide: RemoteWork, useClass: RemoteAgents }],
};

export { passGitOn } from './git-proxy.js';
