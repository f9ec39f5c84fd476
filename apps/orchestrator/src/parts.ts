import { ACCESS_PART } from '#access/orchestrator';
import { AGENT_HOOKS_PART } from '#agent-hooks/orchestrator';
import { ATTENTION_PART } from '#attention/orchestrator';
import { ENGINE_PART } from '#engine/http';
import type { Part } from '#engine/http';
import { GITHUB_PART } from '#github/orchestrator';
import { HISTORY_PART } from '#history/orchestrator';
import { HOOKS_PART } from '#hooks/orchestrator';
import { LANDING_PART } from '#landing/orchestrator';
import { REMOTE_PART } from '#remote/orchestrator';
import { SESSIONS_PART } from '#sessions/orchestrator';
import { TASKS_PART } from '#tasks/orchestrator';
import { WORKFLOWS_PART } from '#workflows/orchestrator';

export const PARTS: Part[] = [
  ENGINE_PART,
  ACCESS_PART,
  HOOKS_PART,
  TASKS_PART,
  SESSIONS_PART,
  AGENT_HOOKS_PART,
  WORKFLOWS_PART,
  LANDING_PART,
  REMOTE_PART,
  GITHUB_PART,
  ATTENTION_PART,
  HISTORY_PART,
];
