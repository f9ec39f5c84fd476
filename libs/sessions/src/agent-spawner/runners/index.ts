import type { Runner } from '#contracts';
import { acp } from './acp.js';
import type { RunnerAdapter } from './adapter.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { command } from './command.js';
import { copilot } from './copilot.js';
import { gemini } from './gemini.js';

export const ADAPTERS: Record<Runner['type'], RunnerAdapter> = {
  claude,
  copilot,
  codex,
  gemini,
  acp,
  command,
};
