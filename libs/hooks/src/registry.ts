import { HooklineError, isJsonObject, jsonBytes, KIB, LIMITS, nestsDeeperThan, suggestion } from '#contracts';
import type { DefinitionFact, Diagnostic, Hook, JsonObject } from '#contracts';
import type { ImportedHook } from './api/views.js';
import type { Definitions } from './definitions.js';
import { differ } from './differ.js';
import { readHook } from './files/hooks-file.js';
import { asUuid, idFrom } from './files/ids.js';
import { SourceFile } from './files/source-file.js';
import { freeId, hasOwnId, isUnnamed } from './hook-ids.js';
import { factAbout } from './reconcile.js';

export interface SaveResult {
  hook: Hook;
  result: Exclude<ImportedHook['result'], 'refused'>;
  warnings: string[];
}

type Read = Omit<Hook, 'file' | 'index'>;

export class Registry {
  readonly facts: DefinitionFact[] = [];
  private readonly unnamed = new Map<string, number>();
  private readonly byName = new Map<string, Hook>();
  private nextIndex = 0;

  constructor(private readonly definitions: Definitions) {
    for (const hook of definitions.hooks.values()) this.note(hook);
  }

  find(nameOrId: string, version?: number): Hook {
    const all = [...this.definitions.hooks.values()];
    const [hook, ...others] = all.filter(({ id, name }) => id === nameOrId || name === nameOrId);
    if (!hook) {
      const removed = this.definitions.revisions.get(nameOrId)?.hook;
      if (removed) throw new HooklineError('not-found', `hook "${removed.name}" has been removed`);
      const names = all.map(({ name }) => name);
      throw new HooklineError(
        'not-found',
        `there is no hook "${nameOrId}"${suggestion(nameOrId, names)}${this.definitions.brokenFileAdvice}`,
      );
    }
    if (others.length > 0)
      throw new HooklineError('ambiguous-id', `several hooks are named "${nameOrId}"; use an id`);
    const actual = this.definitions.revisions.get(hook.id)?.version;
    if (version !== undefined && version !== actual)
      throw new HooklineError(
        'conflict',
        `hook "${hook.name}" is at version ${actual}, not ${version}, so nothing was changed; see what is new in it first`,
        { expected: version, actual },
      );
    return hook;
  }

  create(entry: unknown): SaveResult {
    const { read, warnings } = this.read(entry);
    if (isUnnamed(read) && this.byName.has(read.name)) return this.create(entry);
    const rival = this.hookWithSameNameOrId(read);
    if (rival) throw new HooklineError('already-exists', takenBy(rival));
    return this.save(read, warnings);
  }

  checkName(read: Read, old?: Hook): Pick<Diagnostic, 'severity' | 'message'> | undefined {
    if (!old && isUnnamed(read)) return undefined;
    const rival = this.hookWithSameNameOrId(read, old);
    if (rival) return { severity: 'error', message: takenBy(rival) };
    const { hooks, revisions } = this.definitions;
    const former = [...revisions.values()].findLast(({ names }) => names.has(read.name))?.hook;
    if (old || !former || former.id === asUuid(read.written.id)) return undefined;
    const which = hooks.has(former.id) ? `hook "${former.name}"` : 'a deleted hook';
    return { severity: 'warning', message: `${which} once had this name; this one starts with no history` };
  }

  /** An entry replaces the hook with its id or, lacking a UUID, its name. A refused entry stops no other. */
  import(entries: unknown[]): ImportedHook[] {
    const taken = new Set<string>();
    return entries.flatMap((entry, index): ImportedHook | [] => {
      if (entry === null) return [];
      try {
        const { read, warnings } = this.readToImport(entry, taken);
        const old = this.hookReplacedBy(read);
        if (old && taken.has(old.id))
          throw new HooklineError('already-exists', 'an earlier entry has its name or id');
        const { hook, result } = this.importOne(read, warnings, old);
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
  edit(nameOrId: string, patch: JsonObject, version?: number): SaveResult {
    const old = this.find(nameOrId, version);
    const { enabled, ...others } = patch;
    if (old.file !== undefined && typeof enabled === 'boolean' && Object.keys(others).length === 0)
      return this.switch(old, enabled);
    refuseIfInFile(old, 'change it there');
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
    if (this.hookWithSameNameOrId(read, old))
      throw new HooklineError('already-exists', `another hook is named "${read.name}"`);
    return this.save(read, warnings, old);
  }

  remove(nameOrId: string, version?: number): Hook {
    const hook = this.find(nameOrId, version);
    refuseIfInFile(hook, 'remove it there, or disable it');
    this.record(factAbout(hook, 'hook:removed'));
    return hook;
  }

  /** A default name says only what triggers a hook. So an unnamed entry is the hook that it equals, or else a new one. */
  private readToImport(entry: unknown, taken: Set<string>): { read: Read; warnings: string[] } {
    let { read, warnings } = this.read(entry);
    if (!isUnnamed(read)) return { read, warnings };
    const stem = read.name.replace(/-\d+$/, '');
    const twin = [...this.byName.values()].find(
      (hook) =>
        hook.name.includes(stem) &&
        !taken.has(hook.id) &&
        !differ(behaviourOf(hook), behaviourOf({ ...read, name: hook.name })),
    );
    if (twin) return { read: { ...read, name: twin.name }, warnings };
    while (this.byName.has(read.name)) ({ read, warnings } = this.read(entry));
    return { read, warnings };
  }

  private importOne(read: Read, warnings: string[], old?: Hook): SaveResult {
    if (old && old.name !== read.name) {
      // Two workspaces give one id to hooks of one name, so such an id does not show that these are the same hook.
      const names = [read.name, ...(this.definitions.revisions.get(old.id)?.names ?? [])];
      if (old.file !== undefined || names.some((name) => idFrom(name) === old.id))
        throw new HooklineError(
          'already-exists',
          `its id is that of hook "${old.name}"; to keep both, remove "id" from this entry; to replace that hook, first rename it to "${read.name}"`,
        );
      warnings.push(`it replaces hook "${old.name}", which had its id`);
    }
    if (this.hookWithSameNameOrId(read, old))
      throw new HooklineError(
        'already-exists',
        `a hook with another id is named "${read.name}"; to keep both, rename this entry; to replace that hook, remove "id" from this entry`,
      );
    if (old?.file === undefined) return this.save(read, warnings, old);

    // An export says whether a hook is switched off, and its file does not.
    const asFiled =
      read.enabled === this.definitions.isEnabled(old) ? { ...read, enabled: old.enabled } : read;
    if (differ(behaviourOf(old), behaviourOf(asFiled)))
      refuseIfInFile(
        old,
        'this entry differs, so change it there, or give the entry another name and no "id"',
      );
    if (read.enabled && !this.definitions.isEnabled(old))
      warnings.push(
        `this entry is on, but the hook is switched off here; "hookline hooks enable ${old.name}" switches it on`,
      );
    return { hook: old, result: 'unchanged', warnings };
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

  private hookReplacedBy({ written, name }: Read): Hook | undefined {
    const uuid = asUuid(written.id);
    return uuid === undefined ? this.byName.get(name) : this.definitions.hooks.get(uuid);
  }

  private hookWithSameNameOrId(read: Read, old?: Hook): Hook | undefined {
    if (old) return read.name === old.name ? undefined : this.byName.get(read.name);
    return this.hookReplacedBy(read) ?? this.byName.get(read.name);
  }

  private save(read: Read, warnings: string[], old?: Hook): SaveResult {
    const { hooks, revisions } = this.definitions;
    if (!old && hooks.size >= LIMITS.hooks)
      throw new HooklineError('too-large', `there are ${LIMITS.hooks} hooks, the limit`);
    // Only a hook that gives the id of a removed one goes on with its history.
    const id = old?.id ?? (hasOwnId(read) ? read.id : freeId(read.id, (each) => revisions.has(each)));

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

export function exported({
  id,
  name,
  enabled,
  written,
}: Pick<Hook, 'id' | 'name' | 'enabled' | 'written'>): JsonObject {
  const { id: _, name: __, enabled: ___, ...rest } = written;
  return { id, name, enabled, ...rest };
}

function takenBy({ name, file }: Hook): string {
  return `hook "${name}"${file === undefined ? '' : ` in ${file}`} has that name or id`;
}

function behaviourOf(hook: Read): object {
  return { ...hook, id: undefined, written: undefined, file: undefined, index: undefined, layout: undefined };
}

function refuseIfInFile({ name, file }: Hook, advice: string): void {
  if (file !== undefined)
    throw new HooklineError('conflict', `hook "${name}" is defined in ${file}; ${advice}`);
}
