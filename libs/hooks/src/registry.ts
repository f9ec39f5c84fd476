import { HooklineError, isJsonObject, jsonBytes, KIB, LIMITS, nestsDeeperThan, suggestion } from '#contracts';
import type { DefinitionFact, Hook, ImportedHook, JsonObject } from '#contracts';
import type { Definitions } from './definitions.js';
import { differ } from './differ.js';
import { readHook } from './files/hooks-file.js';
import { asUuid, idFrom } from './files/ids.js';
import { SourceFile } from './files/source-file.js';
import { factAbout } from './reconcile.js';

export interface SaveResult {
  hook: Hook;
  result: Exclude<ImportedHook['result'], 'refused'>;
  warnings: string[];
}

type Read = Omit<Hook, 'file' | 'index'>;

/** The rules for changing hooks through the API. Each change is applied to `definitions`, and noted in `facts`. */
export class Registry {
  readonly facts: DefinitionFact[] = [];
  private readonly unnamed = new Map<string, number>();
  private readonly byName = new Map<string, Hook>();
  private nextIndex = 0;

  constructor(private readonly definitions: Definitions) {
    for (const hook of definitions.hooks.values()) this.note(hook);
  }

  find(nameOrId: string): Hook {
    const all = [...this.definitions.hooks.values()];
    const [hook, ...others] = all.filter(({ id, name }) => id === nameOrId || name === nameOrId);
    if (!hook) {
      const names = all.map(({ name }) => name);
      throw new HooklineError(
        'not-found',
        `there is no hook "${nameOrId}"${suggestion(nameOrId, names)}${this.definitions.brokenFileAdvice}`,
      );
    }
    if (others.length > 0)
      throw new HooklineError('ambiguous-id', `several hooks are named "${nameOrId}"; use an id`);
    return hook;
  }

  create(entry: unknown): SaveResult {
    const { read, warnings } = this.read(entry);
    const rival = this.sameAs(read);
    if (!rival) return this.save(read, warnings);
    // A hook with no name takes the next default one.
    if (read.written.name === undefined && read.written.id === undefined) return this.create(entry);
    throw new HooklineError('already-exists', `hook "${rival.name}" has that name or id`);
  }

  /** An entry replaces the hook that has its id or, if it has no UUID, its name. One that is refused stops no other. */
  import(entries: unknown[]): ImportedHook[] {
    const taken = new Set<string>();
    return entries.flatMap((entry, index): ImportedHook | [] => {
      if (entry === null) return [];
      try {
        const { read, warnings } = this.read(entry);
        const old = this.sameAs(read);
        if (old && taken.has(old.id))
          throw new HooklineError('already-exists', 'an earlier entry has its name or id');
        const { hook, result } = this.save(read, warnings, old);
        taken.add(hook.id);
        return { index, name: hook.name, id: hook.id, result, errors: [], warnings };
      } catch (error) {
        if (!(error instanceof HooklineError)) throw error;
        const name = isJsonObject(entry) && typeof entry.name === 'string' ? entry.name : undefined;
        const errors = (error.details.errors as string[] | undefined) ?? [error.message];
        return { index, name, result: 'refused', errors, warnings: [] };
      }
    });
  }

  /** Each key of `patch` replaces the hook's own, and a null removes it. A hook from a file can only be switched. */
  edit(nameOrId: string, patch: JsonObject): SaveResult {
    const old = this.find(nameOrId);
    const { enabled, ...others } = patch;
    if (old.file !== undefined && typeof enabled === 'boolean' && Object.keys(others).length === 0)
      return this.switch(old, enabled);
    refuseIfInFile(old);
    if (patch.id !== undefined && patch.id !== old.id)
      throw new HooklineError('invalid-request', "a hook's id cannot change");

    const replacesActions = 'action' in patch || 'actions' in patch;
    const merged: JsonObject = {
      ...old.written,
      ...(replacesActions && { action: null, actions: null }),
      ...patch,
    };
    const { read, warnings } = this.read(
      Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== null)),
    );
    if (read.name !== old.name && this.byName.has(read.name))
      throw new HooklineError('already-exists', `another hook is named "${read.name}"`);
    return this.save(read, warnings, old);
  }

  remove(nameOrId: string): Hook {
    const hook = this.find(nameOrId);
    refuseIfInFile(hook);
    this.record(factAbout(hook, 'hook:removed'));
    return hook;
  }

  private switch(hook: Hook, enabled: boolean): SaveResult {
    if (enabled && !hook.enabled)
      throw new HooklineError(
        'conflict',
        `hook "${hook.name}" has "enabled: false" in ${hook.file}; change it there`,
      );
    if (this.definitions.isEnabled(hook) === enabled) return { hook, result: 'unchanged', warnings: [] };
    this.record(factAbout(hook, enabled ? 'hook:enabled' : 'hook:disabled'));
    return { hook, result: 'updated', warnings: [] };
  }

  private read(entry: unknown): { read: Read; warnings: string[] } {
    if (!isJsonObject(entry))
      throw new HooklineError('invalid-request', 'a hook must be a mapping of keys and values');
    if (nestsDeeperThan(entry, LIMITS.eventDepth))
      throw new HooklineError(
        'invalid-request',
        `the hook nests deeper than the limit of ${LIMITS.eventDepth}`,
      );
    if (jsonBytes(entry) > LIMITS.eventBytes)
      throw new HooklineError('too-large', `the hook is over the limit of ${LIMITS.eventBytes / KIB} KiB`);
    const file = SourceFile.of('', entry);
    const read = readHook(file, entry, [], this.definitions, this.unnamed);
    const errors = file.messages('error');
    if (!read || errors.length > 0) throw new HooklineError('invalid-request', errors.join('; '), { errors });
    return { read, warnings: file.messages('warning') };
  }

  private sameAs({ written, name }: Read): Hook | undefined {
    const uuid = asUuid(written.id);
    return uuid === undefined ? this.byName.get(name) : this.definitions.hooks.get(uuid);
  }

  private save(read: Read, warnings: string[], old?: Hook): SaveResult {
    const { hooks } = this.definitions;
    if (old) refuseIfInFile(old);
    else if (hooks.size >= LIMITS.hooks)
      throw new HooklineError('too-large', `there are ${LIMITS.hooks} hooks, the limit`);
    // A hook that was renamed still has the id that its first name gives.
    let id = old?.id ?? read.id;
    while (!old && hooks.has(id)) id = idFrom(id);

    const written = exported({ ...read, id });
    const hook = { ...read, id, written, index: old?.index ?? this.nextIndex };
    if (!differ(old, hook)) return { hook, result: 'unchanged', warnings };
    this.record(this.definitions.defining(hook));
    if (old) this.byName.delete(old.name);
    this.note(hook);
    return { hook, result: old ? 'updated' : 'created', warnings };
  }

  private note(hook: Hook): void {
    this.byName.set(hook.name, hook);
    if (hook.file === undefined) this.nextIndex = Math.max(this.nextIndex, hook.index + 1);
  }

  private record(fact: DefinitionFact): void {
    this.facts.push(fact);
    this.definitions.apply(fact);
  }
}

/** A hook as a file or an import would take it. */
export function exported({
  id,
  name,
  enabled,
  written,
}: Pick<Hook, 'id' | 'name' | 'enabled' | 'written'>): JsonObject {
  const { id: _, name: __, enabled: ___, ...rest } = written;
  return { id, name, enabled, ...rest };
}

function refuseIfInFile({ name, file }: Hook): void {
  if (file !== undefined)
    throw new HooklineError(
      'conflict',
      `hook "${name}" is defined in ${file}; change it there, or disable it`,
    );
}
