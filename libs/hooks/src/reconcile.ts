import type { DefinitionFact, Hook } from '#contracts';
import type { Definitions } from './definitions.js';
import { differ } from './differ.js';
import type { LoadedWorkspace } from './files/workspace-files.js';

export function reconcile(
  current: Definitions,
  { hooks, templates, config, handlers, agents, diagnostics }: LoadedWorkspace,
): DefinitionFact[] {
  const facts: DefinitionFact[] = [];
  if (differ([current.config, current.handlers, current.agents], [config, handlers, agents])) {
    facts.push({ type: 'hook:configured', data: { config, handlers, agents } });
  }
  const kept = new Set(hooks.map(({ id }) => id));
  for (const hook of current.hooks.values()) {
    if (hook.file !== undefined && !kept.has(hook.id)) facts.push(factAbout(hook, 'hook:removed'));
  }
  for (const hook of hooks) {
    if (differ(current.hooks.get(hook.id), hook)) facts.push(current.defining(hook));
  }
  for (const name of current.templates.keys()) {
    if (!templates.some((template) => template.name === name))
      facts.push({ type: 'hook:template-removed', data: { name } });
  }
  for (const template of templates) {
    if (differ(current.templates.get(template.name), template))
      facts.push({ type: 'hook:template-defined', data: { template } });
  }
  if (differ(current.diagnostics, diagnostics)) facts.push({ type: 'hook:checked', data: { diagnostics } });
  return facts;
}

export function factAbout(
  { id, name }: Hook,
  type: 'hook:removed' | 'hook:disabled' | 'hook:enabled',
): DefinitionFact {
  return { type, subject: id, data: { hookId: id, hookName: name } };
}
