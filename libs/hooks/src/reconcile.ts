import type { DefinitionFact } from '#contracts';
import type { Definitions } from './definitions.js';
import type { Loaded } from './files/workspace-files.js';

/** The facts that take the definitions in force to those that were just loaded. */
export function reconcile(
  current: Definitions,
  { hooks, templates, config, handlers, agents, diagnostics }: Loaded,
): DefinitionFact[] {
  const facts: DefinitionFact[] = [];
  if (differ([current.config, current.handlers, current.agents], [config, handlers, agents])) {
    facts.push({ type: 'hook:configured', data: { config, handlers, agents } });
  }
  const kept = new Set(hooks.map(({ id }) => id));
  for (const { id, name } of current.hooks.values()) {
    if (!kept.has(id)) facts.push({ type: 'hook:removed', data: { hookId: id, hookName: name } });
  }
  for (const hook of hooks) {
    if (differ(current.hooks.get(hook.id), hook)) facts.push({ type: 'hook:defined', data: { hook } });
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

/** One side has been through the store, so they are compared as JSON. */
export function differ(stored: unknown, loaded: unknown): boolean {
  return JSON.stringify(stored) !== JSON.stringify(loaded);
}
