import { HooklineError, isTypoOf, suggestion, WORKFLOW_VARIABLES, WORKFLOW_VERBS } from '#contracts';
import type { InlineHook, JsonObject, WorkflowTemplate, WorkflowVerb } from '#contracts';
import { isAccepted, requireVersion } from '#engine';
import { gateQuestion, nextStepOf } from './next-step.js';
import type { AutomaticStep } from './next-step.js';
import { sendBackChoices } from './send-back.js';
import { chainCompletionCount, stageData } from './workflow-context.js';
import type { WorkflowContext } from './workflow-context.js';
import {
  currentStage,
  currentVisit,
  evolveWorkflow,
  hasWorkflowEnded,
  startWorkflowState,
} from './workflow.js';
import type { WorkflowChange, WorkflowFact, WorkflowStart, WorkflowState } from './workflow.js';

export interface NewWorkflow {
  template: string;
  id?: string;
  requestId?: string;
  input?: string;
  variables?: JsonObject;
}

export interface WorkflowCommand {
  verb: WorkflowVerb;
  reason?: string;
  /** For `reject`: the stage to go back to. Default: see `sendBackChoices`. */
  to?: string;
  stage?: string;
  ifVersion?: number;
  user?: string;
  isPerson: boolean;
}

/** Keys of an event's data that mean something to Hookline, or that it would overwrite. */
const RESERVED = [
  ...WORKFLOW_VARIABLES,
  ...[
    'timestamp',
    'triggerType',
    'user',
    'event',
    'steps',
    'secrets',
    'hooks',
    'imported',
    'firstCompletion',
  ],
];

export function startWorkflow(
  definition: WorkflowTemplate,
  { id, requestId, input, variables = {} }: NewWorkflow & { id: string },
  boards: WorkflowContext['boards'],
  now: string,
): WorkflowFact[] {
  checkVariables(definition, variables, { requestId, input });
  const names = { workflowId: id, template: definition.name, requestId, input };
  const first = { stageIndex: 0, stageName: definition.stages[0]?.name ?? '', chainIds: [] };
  const start: WorkflowStart = {
    type: 'workflow:started',
    subject: id,
    data: { ...variables, ...names, ...first, definition, variables },
  };
  const context = { state: startWorkflowState({ ...start, time: now }), boards };
  return [start, ...withDueSteps(context, [stageEntered(context, 0)], now)];
}

export function proceed(context: WorkflowContext, now: string): WorkflowChange[] {
  return withDueSteps(context, [], now);
}

/** `resume` stands for a retry of the current execution, which is the dispatcher's to record. */
export function commandWorkflow(
  context: WorkflowContext,
  command: WorkflowCommand,
  now: string,
): WorkflowChange[] | 'resume' {
  const { state } = context;
  const { verb, reason, stage } = command;
  const { name } = currentStage(state);
  if (hasWorkflowEnded(state)) throw refusal(state, verb, `it is ${state.status}`);
  if (stage !== undefined && stage !== name)
    throw refusal(state, verb, `it is in stage ${name}, not ${stage}`);
  requireVersion(command.ifVersion, {
    what: `workflow ${state.id}`,
    version: state.version ?? 0,
    now: `${state.status} in stage ${name}`,
  });
  if (state.status === 'paused' && ['approve', 'advance', 'reject', 'pause'].includes(verb)) {
    throw refusal(state, verb, `it is paused; "hookline workflow resume ${state.id}" lets it move again`);
  }

  const about = { subject: state.id, data: { ...stageData(context), reason } };
  switch (verb) {
    case 'pause':
      return [{ type: 'workflow:paused', ...about }];
    case 'resume':
      if (state.status !== 'paused') throw refusal(state, verb, 'it is not paused');
      return withDueSteps(context, [{ type: 'workflow:resumed', ...about }], now);
    case 'cancel':
    case 'discard':
      return [
        { ...about, type: 'workflow:cancelled', data: { ...about.data, discarded: verb === 'discard' } },
      ];
    case 'request-approval':
      requireHumanGate(state, verb);
      return currentVisit(state).isAsked || currentVisit(state).approval
        ? []
        : factsOfStep(context, 'ask', reason);
    case 'approve':
      checkApproval(context);
      return withDueSteps(
        context,
        [{ ...about, type: 'workflow:approved', data: { ...about.data, approvedBy: command.user } }],
        now,
      );
    case 'reject': {
      const index = stageToRedo(state, command.to);
      const data = {
        ...about.data,
        to: state.definition.stages[index]?.name ?? '',
        completions: chainCompletionCount(context),
      };
      const rejected: WorkflowChange = { ...about, type: 'workflow:rejected', data };
      return withDueSteps(
        context,
        [rejected, stageEntered(contextAfter(context, rejected, now), index)],
        now,
      );
    }
    case 'advance':
      return advance(context, command, now);
  }
}

export function allowedForWorkflow(context: WorkflowContext, now: string): WorkflowVerb[] {
  return WORKFLOW_VERBS.filter((verb) => {
    const decide = (): WorkflowChange[] | 'resume' => commandWorkflow(context, { verb, isPerson: true }, now);
    return isAccepted(decide) && decide().length > 0;
  });
}

export function attachChain(context: WorkflowContext, chainId: string): WorkflowChange[] {
  const { state } = context;
  if (hasWorkflowEnded(state)) throw refusal(state, 'add a chain to', `it is ${state.status}`);
  if (state.chains.some(({ id }) => id === chainId)) return [];
  return [{ type: 'workflow:chain-attached', subject: state.id, data: { ...stageData(context), chainId } }];
}

function advance(
  context: WorkflowContext,
  { isPerson }: WorkflowCommand,
  now: string,
): WorkflowChange[] | 'resume' {
  const next = nextStepOf(context);
  if ('due' in next) return proceed(context, now);
  const { onAdvance, isOverride, reason } = next.waiting;
  if (onAdvance === undefined) throw refusal(context.state, 'advance', reason);
  if (isOverride && !isPerson)
    throw refusal(context.state, 'advance', `only a person can pass over this: ${reason}`);
  return onAdvance === 'resume' ? onAdvance : withDueSteps(context, factsOfStep(context, onAdvance), now);
}

function withDueSteps(from: WorkflowContext, first: WorkflowChange[], now: string): WorkflowChange[] {
  const facts: WorkflowChange[] = [];
  let context = from;
  for (let next = first; ;) {
    for (const fact of next) context = contextAfter(context, fact, now);
    facts.push(...next);
    if (context.state.status !== 'active') return facts;

    const step = nextStepOf(context);
    if ('due' in step) {
      next = factsOfStep(context, step.due);
      continue;
    }
    const { stall, reason } = step.waiting;
    if (stall === undefined || currentVisit(context.state).told.includes(stall)) return facts;
    return [
      ...facts,
      { type: 'workflow:stalled', subject: context.state.id, data: { ...stageData(context), reason, stall } },
    ];
  }
}

function contextAfter(context: WorkflowContext, fact: WorkflowChange, time: string): WorkflowContext {
  const state = evolveWorkflow(context.state, { ...fact, time });
  const { boards, agents } = context;
  return state.run === context.state.run ? { ...context, state } : { state, boards, agents };
}

function factsOfStep(context: WorkflowContext, due: AutomaticStep, reason?: string): WorkflowChange[] {
  const { state } = context;
  const { hooks, gate } = currentStage(state);
  const [subject, data] = [state.id, stageData(context)];
  if (due === 'ask') {
    const prompt = gate.type === 'human_approval' ? gateQuestion(state.id, gate) : undefined;
    return [{ type: 'workflow:approval-requested', subject, data: { ...data, reason, prompt } }];
  }
  if (due !== 'leave') {
    const trigger = { type: due === 'onExit' ? 'stage:exited' : 'stage:entered', data };
    const request = { phase: due, number: state.requests + 1, hooks: [hooks[due] as InlineHook], trigger };
    return [{ type: 'hook:requested', subject, data: request }];
  }

  const exited: WorkflowChange = { type: 'stage:exited', subject, data };
  const left = contextAfter(context, exited, state.updatedAt);
  if (state.stageIndex + 1 < state.definition.stages.length)
    return [exited, stageEntered(left, state.stageIndex + 1)];
  return [exited, { type: 'workflow:completed', subject, data: stageData(left) }];
}

function stageEntered({ state, boards }: WorkflowContext, stageIndex: number): WorkflowChange {
  return {
    type: 'stage:entered',
    subject: state.id,
    data: stageData({ state: { ...state, stageIndex }, boards }),
  };
}

/** An approval may come while `onEnter` or the agent is at work, and counts once `onEnter` has succeeded. */
function checkApproval(context: WorkflowContext): void {
  const { state } = context;
  const { agentTriggered } = requireHumanGate(state, 'approve');
  const { approval, isAsked } = currentVisit(state);
  const next = nextStepOf(context);
  const waiting = 'waiting' in next ? next.waiting : undefined;
  if (approval)
    throw refusal(state, 'approve', `it is approved already, and ${waiting?.reason ?? 'is moving on'}`);
  if (waiting?.for === 'retry' && waiting.executionId !== undefined)
    throw refusal(state, 'approve', waiting.reason);
  if (agentTriggered && !isAsked) {
    throw refusal(
      state,
      'approve',
      `its gate asks only after "hookline workflow request-approval ${state.id}"`,
    );
  }
}

function requireHumanGate(state: WorkflowState, verb: string): { agentTriggered: boolean } {
  const { name, gate } = currentStage(state);
  if (gate.type === 'human_approval') return gate;
  const doing = verb === 'approve' ? verb : 'request approval of';
  throw refusal(state, doing, `the gate of stage ${name} is ${gate.type}, which no approval opens`);
}

function stageToRedo(state: WorkflowState, to: string | undefined): number {
  const choices = sendBackChoices(state);
  const index = choices.findIndex(({ stage, isDefault }) =>
    to === undefined ? isDefault : stage.toLowerCase() === to.trim().toLowerCase(),
  );
  if (index >= 0) return index;
  if (choices.length === 0)
    throw refusal(state, 'reject', 'it is in its first stage, which has no agent to redo it');
  const names = choices.map(({ stage }) => stage);
  throw refusal(state, 'reject', `"${to}" is not an earlier stage${suggestion(to ?? '', names)}`);
}

function checkVariables(definition: WorkflowTemplate, variables: JsonObject, standard: JsonObject): void {
  const refuse = (cause: string): HooklineError =>
    new HooklineError('invalid-request', `cannot start ${definition.name}: ${cause}`);
  for (const name of Object.keys(variables)) {
    if (RESERVED.includes(name))
      throw refuse(`Hookline itself gives "${name}" its value; name the variable otherwise`);
    const intended = definition.variables.find((known) => !(known in variables) && isTypoOf(name, known));
    if (intended !== undefined) throw refuse(`it has no variable "${name}"; did you mean "${intended}"?`);
  }
  const given = { ...variables, ...standard };
  const flags: Partial<Record<string, string>> = { requestId: '--request ID', input: '--input TEXT' };
  const missing = definition.needs.filter((name) => (given[name] ?? '') === '');
  if (missing.length > 0) {
    throw refuse(
      `its actions need ${missing.map((name) => `${name} (${flags[name] ?? `--var ${name}=VALUE`})`).join(', ')}`,
    );
  }
}

function refusal({ id, status }: WorkflowState, verb: string, cause: string): HooklineError {
  return new HooklineError('transition-refused', `cannot ${verb} workflow ${id}: ${cause}`, {
    workflowStatus: status,
  });
}
