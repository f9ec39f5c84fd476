import type { InlineHook } from './hook.js';

export const GATE_TYPES = ['auto', 'human_approval', 'chain_complete', 'verification_pass'] as const;

export type Gate =
  | { type: 'auto' }
  | {
      type: 'human_approval';
      prompt?: string;
      options: { label: string; action: 'advance' | 'discard' }[];
      agentTriggered: boolean;
    }
  | { type: 'chain_complete'; chainId?: string }
  | { type: 'verification_pass'; commands: string[] };

export type Phase = 'onEnter' | 'agent' | 'verification' | 'onExit';

export type Stage = {
  name: string;
  type?: string;
  role?: string;
  initPrompt?: string;
  gate: Gate;
  /** The stage's agent is a `spawn_agent` action and its checks are `command`s, so all four phases run as hooks. */
  hooks: Partial<Record<Phase, InlineHook>>;
};

export type WorkflowTemplate = {
  name: string;
  displayName?: string;
  description?: string;
  version?: string;
  stages: Stage[];
  /** The variables without which an action would fail, and which only `workflow start` can give. */
  needs: string[];
  variables: string[];
  file: string;
};

export const WORKFLOW_VARIABLES = [
  ...['workflowId', 'template', 'requestId', 'input', 'reason'],
  ...['stageIndex', 'stageName', 'stageType', 'chainId', 'chainIds'],
];
