import { basename, extname } from 'node:path';
import { z } from 'zod';
import { field } from '#actions';
import type { WorkspaceContext } from '#actions';
import {
  canonicalRole,
  GATE_TYPES,
  isJsonObject,
  jsonBytes,
  KIB,
  LABEL,
  LIMITS,
  mapStrings,
  WORKFLOW_VARIABLES,
} from '#contracts';
import type { Gate, Json, Phase, Stage, WorkflowTemplate } from '#contracts';
import { parseTemplate, STANDARD_VARIABLES } from '#templates';
import type { Placeholder } from '#templates';
import { actionEntries, entries, readActions } from './action-entry.js';
import { convertStage, convertTemplate, FOREIGN_STAGE_FIELDS } from './converter.js';
import { hookAt } from './ids.js';
import type { Path, SourceFile } from './source-file.js';
import { checkTemplates } from './template-checks.js';

const { flag, keyword, list, mapping, name, text, word } = field;

const label = word.pipe(z.string().regex(LABEL, 'must be one line'));
const gateType = keyword(
  GATE_TYPES,
  Object.fromEntries(GATE_TYPES.map((type) => [type.replace('_', '-'), type])),
);
const option = mapping({ label, action: keyword(['advance', 'discard']) });

export const GATES = {
  auto: mapping({ type: gateType }),
  human_approval: mapping({
    type: gateType,
    prompt: word.optional(),
    options: list(option).default([]),
    agentTriggered: flag.default(false),
  }),
  chain_complete: mapping({ type: gateType, chainId: word.pipe(name).optional() }),
  verification_pass: mapping({
    type: gateType,
    commands: list(word).refine((commands) => commands.length > 0, 'needs at least one command'),
    timeout: field.duration(1).optional(),
  }),
};

export const stageEntry = mapping({
  name: label,
  type: label.optional(),
  description: text.optional(),
  role: word.pipe(name).transform(canonicalRole).optional(),
  initPrompt: text.optional(),
  defaultModel: z.unknown().optional(),
  taskTemplate: z.unknown().optional(),
  gate: z.unknown().optional().meta({ $ref: '#/definitions/gate' }),
  onEnter: actionEntries.optional(),
  onExit: actionEntries.optional(),
});

const HEAD = {
  name: word.pipe(name).optional(),
  displayName: text.optional(),
  description: text.optional(),
  version: word.optional(),
  stages: entries.meta({ $ref: '#/definitions/stages' }).default([]),
};
export const templateHead = mapping(HEAD);

export function readTemplate(file: SourceFile, workspace: WorkspaceContext): WorkflowTemplate | undefined {
  const head = file.isBroken
    ? undefined
    : file.check(templateHead, convertTemplate(file.content, Object.keys(HEAD)), []);
  if (!head) return undefined;
  const { name: own = basename(file.name, extname(file.name)), stages: written, ...about } = head;

  const stages: Stage[] = [];
  for (const [index, entry] of written.entries()) {
    const stage = entry === null ? undefined : readStage(file, entry, ['stages', index], own, workspace);
    if (!stage) continue;
    if (stages.some((other) => other.name.toLowerCase() === stage.name.toLowerCase())) {
      file.error(['stages', index, 'name'], `another stage has the name "${stage.name}"`);
    }
    if (stages.push(stage) > LIMITS.stages) {
      file.error(['stages', index], `a template is limited to ${LIMITS.stages} stages`);
      return undefined;
    }
  }
  if (written.every((entry) => entry === null)) file.error(['stages'], 'a template needs at least one stage');
  if (jsonBytes(stages) > LIMITS.eventBytes)
    file.error([], `a template is limited to ${LIMITS.eventBytes / KIB} KiB`);
  return file.isBroken ? undefined : { name: own, ...about, stages, ...variablesIn(stages), file: file.name };
}

function readStage(
  file: SourceFile,
  entry: unknown,
  path: Path,
  template: string,
  workspace: WorkspaceContext,
): Stage | undefined {
  const given = file.check(
    stageEntry,
    convertStage(file, entry, path),
    path,
    Object.keys(FOREIGN_STAGE_FIELDS),
  );
  if (!given) return undefined;
  const { name: stageName, type, role: stageRole, initPrompt } = given;
  const { gate, timeout } = readGate(file, given.gate, [...path, 'gate']);

  if (given.gate === undefined && gateType.safeParse(type).success && type !== 'auto') {
    const advice = `this stage has no gate, as "type: ${type}" is not indented under "gate:"`;
    // A gate's fields beside an empty `gate:` are an indentation mistake, which would let the stage pass without
    // approval.
    if (isJsonObject(entry) && 'gate' in entry) file.error([...path, 'type'], advice, 'key');
    else file.warn([...path, 'type'], advice, 'key');
  }

  const hooks: Stage['hooks'] = {};
  const define = (phase: Phase, actions: unknown[], at: Path): void => {
    const hook = hookAt(
      `${template}/${stageName}`,
      phase,
      readActions(file, actions, at, { workspace, isDataKnown: false }),
    );
    if (hook) hooks[phase] = hook;
  };
  for (const point of ['onEnter', 'onExit'] as const) define(point, given[point] ?? [], [...path, point]);
  if (gate.type === 'verification_pass') {
    const commands = gate.commands.map((command) => ({ type: 'command', command, timeout }));
    define('verification', commands, [...path, 'gate', 'commands']);
  }
  if (stageRole !== undefined && initPrompt?.trim()) {
    const context = { defaultModel: given.defaultModel, taskTemplate: given.taskTemplate };
    const spawn = {
      type: 'spawn_agent',
      role: stageRole,
      prompt: initPrompt,
      context: JSON.parse(JSON.stringify(context)) as Json,
    };
    define('agent', [spawn], [...path, 'initPrompt']);
  } else {
    checkTemplates(file, initPrompt, [...path, 'initPrompt'], { secrets: [], steps: [], isDataKnown: false });
  }
  return { name: stageName, type, role: stageRole, initPrompt, gate, hooks };
}

/** A faulty gate is reported, and stands as `auto` for the rest of the check. */
function readGate(file: SourceFile, written: unknown, path: Path): { gate: Gate; timeout?: number } {
  const given = isJsonObject(written) ? written : { type: written ?? 'auto' };
  const type = file.check(gateType, given.type, [...path, 'type']);
  const fields = type && file.check<{ timeout?: number; type: string }>(GATES[type], given, path);
  const { timeout, ...gate } = fields ?? { type: 'auto' };
  return { gate: gate as Gate, timeout };
}

function variablesIn(stages: Stage[]): Pick<WorkflowTemplate, 'needs' | 'variables'> {
  const placeholders: (Placeholder & { root: string; isProse: boolean })[] = [];
  for (const { type, fields } of stages.flatMap(({ hooks }) =>
    Object.values(hooks).flatMap((hook) => hook.actions),
  )) {
    mapStrings(fields, (source) => {
      for (const placeholder of parseTemplate(source).placeholders) {
        const isProse = !['command', 'file_move'].includes(type);
        if (!placeholder.scoped)
          placeholders.push({ ...placeholder, root: placeholder.name.replace(/\..*/, ''), isProse });
      }
      return source;
    });
  }
  const isOwn = (root: string): boolean => !STANDARD_VARIABLES.includes(root);
  const comesFromStart = (root: string): boolean =>
    ['requestId', 'input'].includes(root) ||
    ![...WORKFLOW_VARIABLES, 'timestamp', 'triggerType', 'user', 'event', 'steps', 'secrets'].includes(root);
  const roots = (keep: (each: (typeof placeholders)[number]) => boolean): string[] => [
    ...new Set(placeholders.filter(keep).map(({ root }) => root)),
  ];
  return {
    variables: roots(({ root, single }) => isOwn(root) && !single),
    // In prose a standard variable with no value is empty, where an unknown one is an error.
    needs: roots(
      ({ root, single, optional, isProse }) =>
        !single && !optional && (isOwn(root) || (!isProse && comesFromStart(root))),
    ),
  };
}
