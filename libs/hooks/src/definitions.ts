import { DEFAULT_CONFIG, DEFINITIONS_STREAM, formatDiagnostic } from '#contracts';
import type {
  Config,
  DefinitionFact,
  Diagnostic,
  FileContent,
  Hook,
  HooklineEvent,
  LocalAgent,
  SeenFiles,
  WorkflowTemplate,
} from '#contracts';
import { differ } from './differ.js';
import { HookIndex } from './hook-index.js';
import type { ScheduledHook } from './schedule.js';

export interface Revision {
  hook: Hook;
  version: number;
  names: ReadonlySet<string>;
}

export class Definitions {
  config: Config = DEFAULT_CONFIG;
  handlers: string[] = [];
  agents: LocalAgent[] = [];
  diagnostics: Diagnostic[] = [];
  /** The definition files in force, by path, whatever the checkout has. */
  readonly files = new Map<string, FileContent>();
  seen?: SeenFiles;
  /** In epoch milliseconds. Set from a person's accept until the watcher's next look. */
  acceptedAt?: number;
  /** While paused, no task starts by itself and none lands. */
  isPaused = false;
  readonly hooks = new Map<string, Hook>();
  readonly templates = new Map<string, WorkflowTemplate>();
  /** Enabled hooks only, by id. `since` is when the schedule was last set or enabled, in epoch milliseconds. */
  readonly schedules = new Map<string, { hook: ScheduledHook; since: number }>();
  version = 0;
  /** Revisions and switches survive a hook's removal, since a person may bring the hook back. */
  readonly revisions = new Map<string, Revision>();
  private readonly switchedOff = new Set<string>();
  private cachedIndex?: HookIndex;

  constructor(facts: DefinitionFact[] = []) {
    for (const fact of facts) this.apply(fact);
  }

  static at(position: number, history: HooklineEvent<DefinitionFact>[]): Definitions {
    return new Definitions(history.filter((fact) => fact.position <= position));
  }

  /** Returns the newly applied facts. Calls may overlap. */
  async catchUp(store: {
    readStreamAfter(stream: string, version: number): Promise<HooklineEvent<DefinitionFact>[]>;
  }): Promise<HooklineEvent<DefinitionFact>[]> {
    const facts = await store.readStreamAfter(DEFINITIONS_STREAM, this.version);
    for (const fact of facts) if (fact.streamversion === this.version + 1) this.apply(fact);
    return facts;
  }

  get index(): HookIndex {
    return (this.cachedIndex ??= new HookIndex(
      [...this.hooks.values()].map((hook) => ({ ...hook, enabled: this.isEnabled(hook) })),
    ));
  }

  get brokenFileAdvice(): string {
    const error = this.diagnostics.find(({ severity }) => severity === 'error');
    return error ? `\nIt may be in a file that has an error: ${formatDiagnostic(error)}` : '';
  }

  isEnabled({ id, enabled }: Hook): boolean {
    return enabled && !this.switchedOff.has(id);
  }

  defining(hook: Hook): DefinitionFact {
    const { hook: last, version = 0 } = this.revisions.get(hook.id) ?? {};
    const data = { hook, version: version + Number(differ(last?.written, hook.written)) };
    return { type: 'hook:defined', subject: hook.id, data };
  }

  apply(fact: DefinitionFact & { time?: string }): void {
    this.version++;
    switch (fact.type) {
      case 'hook:file-taken':
        if (fact.data.content) this.files.set(fact.data.path, fact.data.content);
        else this.files.delete(fact.data.path);
        break;
      case 'hook:files-seen':
        [this.seen, this.acceptedAt] = [fact.data, undefined];
        break;
      case 'hook:files-accepted':
        this.acceptedAt = Date.parse(fact.time ?? '');
        break;
      case 'hook:defined': {
        const { id, name, file } = fact.data.hook;
        this.hooks.set(id, fact.data.hook);
        this.revisions.set(id, { ...fact.data, names: new Set(this.revisions.get(id)?.names).add(name) });
        if (file === undefined) this.switchedOff.delete(id);
        this.cachedIndex = undefined;
        break;
      }
      case 'hook:disabled':
      case 'hook:enabled':
        this.switchedOff[fact.type === 'hook:disabled' ? 'add' : 'delete'](fact.data.hookId);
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
      case 'hook:work-paused':
      case 'hook:work-resumed':
        this.isPaused = fact.type === 'hook:work-paused';
        break;
      case 'hook:checked':
        this.diagnostics = fact.data.diagnostics;
        break;
    }
    if (fact.subject !== undefined) this.updateSchedule(fact.subject, Date.parse(fact.time ?? ''));
  }

  private updateSchedule(hookId: string, time: number): void {
    const [hook, old] = [this.hooks.get(hookId), this.schedules.get(hookId)];
    if (hook?.schedule && this.isEnabled(hook)) {
      const since = old && !differ(old.hook.schedule, hook.schedule) ? old.since : time;
      this.schedules.set(hookId, { hook: hook as ScheduledHook, since });
    } else {
      this.schedules.delete(hookId);
    }
  }
}

/** In milliseconds. */
export function longestRateWindow(history: DefinitionFact[]): number {
  return history.reduce(
    (most, fact) => Math.max(most, (fact.type === 'hook:defined' && fact.data.hook.rateLimit?.per) || 0),
    0,
  );
}
