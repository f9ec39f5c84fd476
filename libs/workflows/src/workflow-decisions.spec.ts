import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { GATE_TYPES, HooklineError, WORKFLOW_VERBS } from '#contracts';
import type {
  ExecutionStatus,
  Gate,
  Phase,
  SessionStatus,
  Stage,
  WorkflowTemplate,
  WorkflowVerb,
} from '#contracts';
import type { ExecutionState } from '#engine';
import type { Session } from '#sessions/api';
import { EMPTY_BOARD } from '#tasks';
import type { Board } from '#tasks';
import type { Chain } from '#tasks/api';
import { sized } from '../../../test/harness/full-run.js';
import { nextStepOf } from './next-step.js';
import { sendBackChoices } from './send-back.js';
import { chainIdsOf } from './workflow-context.js';
import type { WorkflowContext } from './workflow-context.js';
import {
  allowedForWorkflow,
  attachChain,
  commandWorkflow,
  proceed,
  startWorkflow,
} from './workflow-decisions.js';
import type { WorkflowCommand } from './workflow-decisions.js';
import { currentStage, foldWorkflow, hasWorkflowEnded } from './workflow.js';
import type { WorkflowFact, WorkflowState } from './workflow.js';

const NOW = '2030-01-01T00:00:00.000Z';
type Sketch = { gate: Gate['type']; phases?: Phase[]; agentTriggered?: boolean };

function templateOf(sketches: Sketch[]): WorkflowTemplate {
  const stages = sketches.map(({ gate, phases = [], agentTriggered = false }, index): Stage => {
    const all = [...phases, ...(gate === 'verification_pass' ? ['verification'] : [])];
    return {
      name: `s${index}`,
      gate: { type: gate, options: [], agentTriggered, commands: [] },
      hooks: Object.fromEntries(
        all.map((phase) => [phase, { id: `s${index}.${phase}`, name: phase, actions: [] }]),
      ),
    };
  });
  return { name: 't', stages, needs: [], variables: [], file: 't.yaml' };
}

/** A workflow in a world whose hooks, agents and chains end when a test says so. Each step returns what followed. */
function running(...sketches: Sketch[]) {
  const boards = new Map<string, Board>();
  const history: WorkflowFact[] = [];
  let ran: Pick<WorkflowContext, 'execution' | 'session'> = {};
  const state = () => foldWorkflow(history.map((fact) => ({ ...fact, time: NOW }))) as WorkflowState;
  const context = (): WorkflowContext => ({ state: state(), boards, ...ran });
  const record = (facts: WorkflowFact[]) => {
    const { run } = history.length > 0 ? state() : {};
    history.push(...facts);
    if (state().run?.number !== run?.number) ran = {};
    return facts.map((fact) => (fact.type === 'hook:requested' ? fact.data.phase : fact.type));
  };
  const started = record(startWorkflow(templateOf(sketches), { template: 't', id: 'W' }, boards, NOW));

  return {
    started,
    history,
    context,
    reason: () => {
      const next = nextStepOf(context());
      return 'waiting' in next ? next.waiting.reason : undefined;
    },
    hook: (status: ExecutionStatus = 'succeeded') => {
      const { run } = state();
      if (!run || (ran.execution && ran.execution.status !== 'running')) return [];
      const execution = {
        trigger: { executionId: `e${history.length}` },
        status,
        error: 'exit 1',
      } as ExecutionState;
      const session = { sessionId: `a${run.number}`, role: 'r', status: 'waiting' } as Session;
      ran = { execution, session: run.phase === 'agent' && status === 'succeeded' ? session : undefined };
      return record(proceed(context(), NOW));
    },
    agent: (status: SessionStatus) => {
      if (ran.session?.status !== 'waiting' && ran.session?.status !== 'running') return [];
      ran.session = { ...ran.session, status };
      return record(proceed(context(), NOW));
    },
    chain: (id: string, status: Chain['status']) => {
      const attached = record(attachChain(context(), id));
      const chain = { id, status, workflowId: 'W', dependsOn: [] } as unknown as Chain;
      const completions = (boards.get(id)?.completions ?? 0) + Number(status === 'done');
      boards.set(id, { ...EMPTY_BOARD, chain, completions, started: true });
      return [...attached, ...record(proceed(context(), NOW))];
    },
    ask: (verb: WorkflowVerb, rest: Partial<WorkflowCommand> = {}) => {
      const answer = commandWorkflow(context(), { verb, isPerson: true, user: 'ann', ...rest }, NOW);
      if (answer !== 'resume') return record(answer);
      ran = { execution: { ...(ran.execution as ExecutionState), status: 'running' } };
      return [answer];
    },
  };
}

const MOVES_ON = ['stage:exited', 'stage:entered'];

describe('a stage', () => {
  it('runs onEnter, its agent, its checks and onExit, in that order', () => {
    const { started, hook, agent } = running({
      gate: 'verification_pass',
      phases: ['onEnter', 'agent', 'onExit'],
    });
    expect([started, hook(), hook(), agent('running'), agent('completed'), hook(), hook()]).toEqual([
      ['workflow:started', 'stage:entered', 'onEnter'],
      ...[['agent'], [], [], ['verification'], ['onExit'], ['stage:exited', 'workflow:completed']],
    ]);
  });

  it('is held, and says so once, by a failing onEnter or onExit, which advance resumes', () => {
    const { hook, ask } = running({ gate: 'human_approval', phases: ['onEnter', 'onExit'] });
    expect(hook('failed')).toEqual(['workflow:stalled']);
    expect(() => ask('approve')).toThrow('onEnter ended as failed');
    expect([ask('pause'), ask('resume')]).toEqual([['workflow:paused'], ['workflow:resumed']]);
    expect([ask('advance'), hook(), ask('approve'), hook('interrupted'), ask('advance'), hook()]).toEqual([
      ...[['resume'], ['workflow:approval-requested'], ['workflow:approved', 'onExit'], ['workflow:stalled']],
      ...[['resume'], ['stage:exited', 'workflow:completed']],
    ]);
  });

  it('checks again from the start on advance, and no approval opens it', () => {
    const { hook, ask } = running({ gate: 'verification_pass' });
    hook('failed');
    expect(() => ask('approve')).toThrow('which no approval opens');
    expect(ask('advance')).toEqual(['verification']);
  });

  it('starts a failed agent again, and goes on without a cancelled one only for a person', () => {
    const { hook, agent, ask } = running({ gate: 'auto', phases: ['agent'] });
    expect([hook(), agent('failed'), ask('advance'), hook(), agent('cancelled')]).toEqual([
      ...[[], ['workflow:stalled'], ['agent'], [], ['workflow:stalled']],
    ]);
    expect(() => ask('advance', { isPerson: false })).toThrow('only a person');
    expect(ask('advance')).toEqual(['stage:exited', 'workflow:completed']);
  });

  it('asks for an agent-triggered approval only on request, and says when the agent left without one', () => {
    const { hook, agent, ask, reason } = running({
      gate: 'human_approval',
      phases: ['agent'],
      agentTriggered: true,
    });
    expect([hook(), agent('completed')]).toEqual([[], ['workflow:stalled']]);
    expect(reason()).toContain('ended without a request for approval');
    expect(() => ask('approve')).toThrow('request-approval');
    expect([ask('request-approval'), ask('request-approval')]).toEqual([['workflow:approval-requested'], []]);
    expect(ask('approve').at(-1)).toBe('workflow:completed');
  });
});

describe('a chain gate', () => {
  it('counts the chains made since the previous one, and needs at least one', () => {
    const { chain, ask, context, reason } = running(
      ...(['human_approval', 'chain_complete', 'chain_complete', 'human_approval'] as const).map((gate) => ({
        gate,
      })),
    );
    chain('A', 'done');
    chain('B', 'in-progress');
    ask('approve');
    expect(chainIdsOf(context())).toEqual(['A', 'B']);
    expect(chain('B', 'done')).toEqual([...MOVES_ON, 'workflow:stalled']);
    expect([chainIdsOf(context()), reason()]).toEqual([[], expect.stringContaining('no chain to wait for')]);
    chain('C', 'done');
    expect([context().state.stageIndex, chainIdsOf(context())]).toEqual([3, ['A', 'B', 'C']]);
  });

  it('does not open again, after a rejection back to it, until there has been more work', () => {
    const { chain, ask, reason } = running({ gate: 'chain_complete' }, { gate: 'human_approval' });
    chain('A', 'done');
    expect(() => ask('reject', { to: 's1' })).toThrow('"s1" is not an earlier stage; did you mean "s0"?');
    expect(ask('reject', { to: 'S0' })).toEqual(['workflow:rejected', 'stage:entered', 'workflow:stalled']);
    expect(reason()).toContain('it was sent back');
    expect([chain('A', 'in-progress'), chain('A', 'done')]).toEqual([
      [],
      [...MOVES_ON, 'workflow:approval-requested'],
    ]);
  });
});

describe('a send-back', () => {
  const planned = () => {
    const workflow = running(
      { gate: 'human_approval', phases: ['agent'] },
      ...([{ gate: 'chain_complete' }, { gate: 'verification_pass' }, { gate: 'human_approval' }] as const),
    );
    workflow.hook();
    workflow.agent('completed');
    return workflow;
  };

  it("has the current stage's agent redo it, with the reason", () => {
    const { ask, context } = planned();
    expect(ask('reject', { reason: 'too big' })).toEqual(['workflow:rejected', 'stage:entered', 'agent']);
    expect(context().state).toMatchObject({ stageIndex: 0, rejection: { reason: 'too big' } });
  });

  it('goes by default to the latest stage with an agent, and not to a check that would pass again', () => {
    const { ask, chain, hook, context } = planned();
    chain('A', 'done');
    ask('approve');
    hook();
    expect(sendBackChoices(context().state)).toEqual([
      { stage: 's0', reworkedBy: 'agent', isDefault: true },
      { stage: 's1', reworkedBy: 'person', isDefault: false },
      { stage: 's2', reworkedBy: undefined, isDefault: false },
    ]);
  });

  it('is refused in a first stage that has no agent', () => {
    expect(() => running({ gate: 'human_approval' }).ask('reject')).toThrow('no agent to redo it');
  });
});

it('tells which commands it would take, and refuses one that was meant for an earlier version', () => {
  const { ask, context } = running(
    { gate: 'human_approval', agentTriggered: true },
    { gate: 'human_approval' },
  );
  const allowed = () => allowedForWorkflow(context(), NOW);
  expect(allowed()).toEqual(['request-approval', 'pause', 'cancel', 'discard']);
  ask('request-approval');
  expect(allowed()).toEqual(['approve', 'pause', 'cancel', 'discard']);
  const ifVersion = context().state.version;
  ask('approve', { ifVersion });
  expect(() => ask('approve', { ifVersion })).toThrow(
    'has changed since you saw it, and is now active in stage s1',
  );
  ask('cancel');
  expect(allowed()).toEqual([]);
});

it('takes a command from someone who saw a failure before the stall was recorded', () => {
  const { ask, context, hook } = running({ gate: 'verification_pass' });
  const ifVersion = context().state.version;
  expect(hook('failed')).toEqual(['workflow:stalled']);
  expect(ask('advance', { ifVersion })).toEqual(['verification']);
  hook('failed');
  expect(() => ask('advance', { ifVersion })).toThrow('has changed since you saw it');
});

it('refuses a start that lacks a variable, misspells one, or names one of its own', () => {
  const template = {
    ...templateOf([{ gate: 'auto' }]),
    needs: ['requestId', 'domain'],
    variables: ['domain'],
  };
  const start = (variables: Record<string, string>) => () =>
    startWorkflow(template, { template: 't', id: 'W', variables }, new Map(), NOW);
  expect(start({})).toThrow('its actions need requestId (--request ID), domain (--var domain=VALUE)');
  expect(start({ domian: 'x' })).toThrow('did you mean "domain"?');
  expect(start({ hooks: 'x' })).toThrow('Hookline itself gives "hooks"');
});

it('leaves no stage but through its hooks and its gate, and never waits without a reason, whatever happens', () => {
  const sketch = fc.record({
    gate: fc.constantFrom(...GATE_TYPES),
    phases: fc.subarray<Phase>(['onEnter', 'agent', 'onExit']),
    agentTriggered: fc.boolean(),
  });
  const weighted = <Value>(weight: number, arbitrary: fc.Arbitrary<Value>) => ({ weight, arbitrary });
  const step = fc.oneof(
    weighted(
      40,
      fc.record({
        hook: fc.constantFrom<ExecutionStatus>('succeeded', 'succeeded', 'succeeded', 'failed', 'skipped'),
      }),
    ),
    weighted(
      20,
      fc.record({
        agent: fc.constantFrom<SessionStatus>('running', 'completed', 'completed', 'failed', 'cancelled'),
      }),
    ),
    weighted(
      15,
      fc.record({
        chain: fc.constantFrom('A', 'B', 'C', 'D'),
        status: fc.constantFrom<Chain['status']>('done', 'done', 'todo'),
      }),
    ),
    weighted(
      40,
      fc.record({ verb: fc.constantFrom<WorkflowVerb>('approve', 'advance', 'request-approval', 'resume') }),
    ),
    weighted(5, fc.record({ verb: fc.constantFrom(...WORKFLOW_VERBS) })),
  );
  const seen = new Set<string>();

  const property = fc.property(
    fc.array(sketch, { minLength: 1, maxLength: 4 }),
    fc.array(step, { minLength: 60, maxLength: 120 }),
    (sketches, steps) => {
      const workflow = running(...sketches);
      let [succeeded, isApproved] = [[] as Phase[], false];
      for (const each of steps) {
        const before = workflow.context();
        const from = workflow.history.length;
        try {
          if ('hook' in each) {
            const { run } = before.state;
            if (run && each.hook === 'succeeded' && (before.execution?.status ?? 'running') === 'running')
              succeeded.push(run.phase);
            workflow.hook(each.hook);
          } else if ('agent' in each) workflow.agent(each.agent);
          else if ('chain' in each) workflow.chain(each.chain, each.status);
          else workflow.ask(each.verb, { to: 's0', isPerson: false });
        } catch (error) {
          if (!(error instanceof HooklineError)) throw error;
        }

        const facts = workflow.history.slice(from);
        if (hasWorkflowEnded(before.state)) expect(facts).toEqual([]);
        let { stageIndex, status } = before.state;
        let hasOpened = before.state.run?.phase === 'onExit';
        for (const fact of facts) {
          seen.add(fact.type);
          if (fact.type === 'workflow:resumed') status = 'active';
          if (fact.type === 'workflow:approved') isApproved = true;
          if (fact.type.startsWith('stage:') || fact.type === 'hook:requested') expect(status).toBe('active');
          const { gate, hooks } = currentStage({ ...before.state, stageIndex });
          const opening =
            fact.type === 'hook:requested'
              ? fact.data.phase === 'onExit' && fact.data.trigger.data
              : fact.type === 'stage:exited' && fact.data;
          if (opening && !hasOpened) {
            const statuses = opening.chainIds.map((id) => workflow.context().boards.get(id)?.chain?.status);
            if (gate.type === 'chain_complete') expect(new Set(statuses)).toEqual(new Set(['done']));
            if (gate.type === 'human_approval') expect(isApproved).toBe(true);
            if (hooks.agent && gate.type === 'auto')
              expect('agent' in each ? each.agent : before.session?.status).toBe('completed');
          }
          if (fact.type === 'stage:exited')
            expect(succeeded).toEqual(expect.arrayContaining(Object.keys(hooks)));
          if (fact.type === 'stage:entered') {
            expect(fact.data.stageIndex).toBe(
              facts.some(({ type }) => type === 'workflow:rejected') && facts.indexOf(fact) === 1
                ? 0
                : stageIndex + 1,
            );
            [stageIndex, succeeded, isApproved, hasOpened] = [fact.data.stageIndex, [], false, false];
          }
        }
        if (workflow.context().state.status === 'active')
          expect(workflow.reason()).toEqual(expect.any(String));
      }
    },
  );
  fc.assert(property, { seed: 5, numRuns: sized({ quick: 60, full: 150 }) });
  expect([...seen]).toEqual(
    expect.arrayContaining([
      'workflow:completed',
      'workflow:rejected',
      'workflow:resumed',
      'workflow:cancelled',
    ]),
  );
});
