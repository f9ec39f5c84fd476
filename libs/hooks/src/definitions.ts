import { DEFAULT_CONFIG } from '#contracts';
import type { Config, DefinitionFact, Diagnostic, Hook, LocalAgent, WorkflowTemplate } from '#contracts';
import { HookIndex } from './hook-index.js';

/** The hooks, workflow templates and configuration in force at one position of the history. */
export class Definitions {
  config: Config = DEFAULT_CONFIG;
  /** The names of the workspace's `custom` handlers. */
  handlers: string[] = [];
  agents: LocalAgent[] = [];
  diagnostics: Diagnostic[] = [];
  readonly hooks = new Map<string, Hook>();
  readonly templates = new Map<string, WorkflowTemplate>();
  private cachedIndex?: HookIndex;

  constructor(facts: DefinitionFact[] = []) {
    for (const fact of facts) this.apply(fact);
  }

  get index(): HookIndex {
    return (this.cachedIndex ??= new HookIndex([...this.hooks.values()]));
  }

  apply(fact: DefinitionFact): void {
    switch (fact.type) {
      case 'hook:defined':
        this.hooks.set(fact.data.hook.id, fact.data.hook);
        this.cachedIndex = undefined;
        break;
      case 'hook:removed':
        this.hooks.delete(fact.data.hookId);
        this.cachedIndex = undefined;
        break;
      case 'hook:configured':
        ({ config: this.config, handlers: this.handlers, agents: this.agents } = fact.data);
        break;
      case 'hook:template-defined':
        this.templates.set(fact.data.template.name, fact.data.template);
        break;
      case 'hook:template-removed':
        this.templates.delete(fact.data.name);
        break;
      case 'hook:checked':
        this.diagnostics = fact.data.diagnostics;
        break;
    }
  }
}
