import { z } from 'zod';
import { GATE_TYPES, WORKFLOW_STATUSES, WORKFLOW_VERBS } from '#contracts';
import { remedy } from '#contracts/remedy';
import { object, time, version } from '#engine/api';

export const workflow = z.object({
  id: z.string(),
  template: z.string(),
  templateVersion: z.string().optional(),
  requestId: z.string().optional(),
  input: z.string().optional(),
  variables: object,
  status: z.enum(WORKFLOW_STATUSES),
  stageIndex: z.int(),
  stageName: z.string(),
  chainIds: z.array(z.string()),
  lastRejection: z.string().optional().describe('Why it was sent back to the stage that it is in.'),
  createdAt: time,
  updatedAt: time,
});
export type Workflow = z.infer<typeof workflow>;

export const workflowWait = z.object({
  for: z.enum(['hooks', 'agent', 'chains', 'approval', 'retry', 'resume']),
  reason: z.string(),
  question: z
    .string()
    .optional()
    .describe('What a gate asks, if `command` is the only answer that it offers.'),
  needsPerson: z.boolean().describe('It will not pass by itself.'),
  remedy: remedy.optional().describe('What a person can do to move it on.'),
  command: z.string().optional().describe('What to type for that.'),
  executionId: z.string().optional(),
  sessionId: z.string().optional(),
});
export type WorkflowWait = z.infer<typeof workflowWait>;

export const workflowDetail = workflow.extend({
  version,
  allowed: z.array(z.enum(WORKFLOW_VERBS)).describe('The commands that it would take now from a person.'),
  sendBackTo: z
    .array(
      z.object({
        stage: z.string(),
        reworkedBy: z.enum(['agent', 'person']).optional().describe('None if the stage only runs again.'),
        isDefault: z.boolean(),
      }),
    )
    .describe('The stages that `reject` can go to.'),
  lastSessionId: z.string().optional().describe('The session of the stage agent that was started last.'),
  waiting: workflowWait.optional(),
  stages: z.array(
    z.object({
      name: z.string(),
      type: z.string().optional(),
      role: z.string().optional(),
      gate: z.looseObject({
        type: z.enum(GATE_TYPES),
        prompt: z.string().optional(),
        options: z.array(z.object({ label: z.string(), action: z.enum(['advance', 'discard']) })).optional(),
        commands: z.array(z.string()).optional(),
      }),
      status: z.enum(['done', 'current', 'pending']),
      enteredAt: time.optional(),
      exitedAt: time.optional(),
      approval: z.object({ by: z.string().optional(), at: time }).optional(),
    }),
  ),
  instructions: z
    .string()
    .optional()
    .describe("The current stage's `initPrompt`, when no agent is given it."),
});
export type WorkflowDetail = z.infer<typeof workflowDetail>;

export const templateSummary = z.object({
  name: z.string(),
  displayName: z.string().optional(),
  description: z.string().optional(),
  version: z.string().optional(),
  stages: z.array(z.string()),
  variables: z.array(z.string()),
  needs: z
    .array(z.string())
    .describe('What a start must give: some of its variables, `input` or `requestId`.'),
  file: z.string(),
});
export type TemplateSummary = z.infer<typeof templateSummary>;
