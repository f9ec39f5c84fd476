import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Cause, Draft, Fact } from '#contracts';
import { derivedId, draft } from '#engine/store';
import type { EventStore, FileStates, Term } from '#engine/store';
import type { Git } from '#git';
import type { Definitions } from '../../definitions.js';
import { SOURCE, userOf } from '../origin.js';
import { FileChangeCauses } from './causes.js';
import { unlessUnreadable } from './unreadable.js';
import type { Change, FileState, Watch } from './watch.js';
import type { WatchedPaths } from './watched-paths.js';

export interface Scope {
  definitions: Definitions;
  selection: WatchedPaths;
  /** The paths that were watched before `until`. For any other file, a change before that time gives no event. */
  past?: { selection?: WatchedPaths; until: number };
  postpone(path: string): void;
}

type Seen<Content> = Change<Content & FileState> & { time: number; isQuiet?: boolean };

const BATCH = 500;

export class ChangeTracker<Content extends object> {
  private readonly causes: FileChangeCauses;
  private readonly reading = pLimit(64);

  constructor(
    private readonly watch: Watch<Content>,
    private readonly fileStates: FileStates<Content & FileState>,
    private readonly store: EventStore,
    private readonly git: Git,
    private readonly term: Term,
  ) {
    this.causes = new FileChangeCauses(store);
  }

  async check(paths: string[], scope: Scope): Promise<void> {
    for (let from = 0; from < paths.length && !this.term.signal.aborted; from += BATCH) {
      const looks = await this.reading.map(paths.slice(from, from + BATCH), (path) => this.look(path, scope));
      const changes = looks.filter((change) => change !== undefined);
      const { events, held } = await this.eventsOf(
        changes.filter(({ isQuiet }) => !isQuiet),
        scope,
      );
      // An event's id is derived from its change, so a change that is found again after a crash is stored once.
      if (events.length > 0) await this.store.appendAsLeader([{ events }], this.term);
      const recorded = changes.filter(({ path }) => !held.has(path));
      await this.fileStates.save(new Map(recorded.map(({ path, after }) => [path, after])));
      for (const path of held) scope.postpone(path);
    }
  }

  private async look(path: string, scope: Scope): Promise<Seen<Content> | undefined> {
    const before = this.fileStates.at(path);
    if (!scope.selection.has(path)) return before && { path, time: 0, isQuiet: true };
    const stats = await lstat(join(this.git.cwd, path)).catch(unlessUnreadable);
    const { settle } = scope.definitions.config.watch;
    if (!stats?.isFile())
      return before && !this.watch.remembersGone ? { path, before, time: Date.now() - settle } : undefined;

    const [stamp, time] = [`${stats.ino} ${stats.size} ${stats.ctimeMs}`, Math.floor(stats.ctimeMs)];
    if (stamp === before?.stamp) return undefined;
    const watchedFrom = before || !scope.past || scope.past.selection?.has(path) ? 0 : scope.past.until;
    const isQuiet = time < watchedFrom;
    const wasThere = stats.birthtimeMs > 0 && stats.birthtimeMs < watchedFrom;
    const unread = wasThere ? ({ stamp: '' } as Content & FileState) : undefined;
    if (!isQuiet && Math.abs(Date.now() - time) < settle) {
      scope.postpone(path);
      return unread && { path, after: unread, time, isQuiet: true };
    }
    const content = await this.watch.read(path, before);
    return content && { path, before: unread ?? before, after: { ...content, stamp }, time, isQuiet };
  }

  private async eventsOf(
    changes: Seen<Content>[],
    { definitions }: Scope,
  ): Promise<{ events: Draft[]; held: Set<string> }> {
    const held = new Set<string>();
    if (changes.length === 0) return { events: [], held };
    const { git, watch } = this;
    const [user, branch] = await Promise.all([userOf(git), git.branch()]);
    const found: (Seen<Content> & { subject: string; facts: Fact[] })[] = [];
    for (const change of changes.sort((a, b) => a.time - b.time)) {
      const subject = watch.subjectOf(change.path, definitions);
      const facts = await watch.factsOf(change, { subject, user, git });
      if (facts.length > 0) found.push({ ...change, subject, facts });
    }

    const causes = await this.causes.of(
      found.map(({ subject, time, before }) => ({ subject, time, isNew: !before })),
      definitions.config.watch.settle,
    );
    const time = new Date().toISOString();
    const events: Draft[] = [];
    for (const [index, { path, subject, before, after, facts }] of found.entries()) {
      const cause = causes[index];
      if (cause === 'held') {
        held.add(path);
        continue;
      }
      for (const { type, data } of facts) {
        const fact = { type, subject, data: { ...data, branch } };
        if (cause && (await this.isRepeatedStep(fact, cause))) continue;
        const id = derivedId(type, path, before?.stamp ?? '', after?.stamp ?? '');
        events.push(draft(fact, { id, source: SOURCE, time, user, cause }));
      }
    }
    return { events, held };
  }

  /** The agent that a step sets off often edits that step's file, which must not complete the step again. */
  private async isRepeatedStep({ type, subject, data }: Fact, { correlationid }: Cause): Promise<boolean> {
    if (type !== 'spec:step-completed') return false;
    const steps = await this.store.descendants<Fact>([correlationid], [type]);
    return steps.some((step) => step.subject === subject && step.data.operation === data.operation);
  }
}
