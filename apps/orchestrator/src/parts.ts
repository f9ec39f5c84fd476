import { ACCESS_PART } from '../../../libs/access/src/orchestrator/part.js';
import { AGENT_HOOKS_PART } from '../../../libs/agent-hooks/src/orchestrator/part.js';
import { ATTENTION_PART } from '../../../libs/attention/src/orchestrator/part.js';
import type { Part } from '../../../libs/engine/src/http/api-module.js';
import { ENGINE_PART } from '../../../libs/engine/src/http/part.js';
import { GITHUB_PART } from '../../../libs/github/src/orchestrator/part.js';
import { HISTORY_PART } from '../../../libs/history/src/orchestrator/part.js';
import { HOOKS_PART } from '../../../libs/hooks/src/orchestrator/part.js';
import { LANDING_PART } from '../../../libs/landing/src/orchestrator/part.js';
import { SESSIONS_PART } from '../../../libs/sessions/src/orchestrator/part.js';
import { TASKS_PART } from '../../../libs/tasks/src/orchestrator/part.js';
import { WORKFLOWS_PART } from '../../../libs/workflows/src/orchestrator/part.js';

export const PARTS: Part[] = [
  ENGINE_PART,
  ACCESS_PART,
  HOOKS_PART,
  TASKS_PART,
  SESSIONS_PART,
  AGENT_HOOKS_PART,
  WORKFLOWS_PART,
  LANDING_PART,
  GITHUB_PART,
  ATTENTION_PART,
  HISTORY_PART,
];
