import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { DEFINITIONS_STREAM, locationOf } from '#contracts';
import type { DefinitionFact } from '#contracts';
import { Bus } from '#engine/bus';
import { FileWakeup, Log, throttled } from '#engine/service';
import { drafts, EventStore, Leaders } from '#engine/store';
import type { Term } from '#engine/store';
import { Git } from '#git';
import { Workspace } from '#workspace';
import { Definitions } from '../../definitions.js';
import { misnamedFileWarnings, parseDefinitions } from '../../files/workspace-files.js';
import { factsOfLook } from '../../person-changes.js';
import type { Look } from '../../person-changes.js';
import { reconcile } from '../../reconcile.js';
import { SOURCE } from '../origin.js';
import { definitionChanges } from './definition-changes.js';
import { Lookout } from './lookout.js';
import { Runs } from './runs.js';

@Injectable()
export class DefinitionSync implements OnApplicationBootstrap {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly workspace: Workspace,
    private readonly leaders: Leaders,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.leaders.contend('watcher', (term, ready) => this.sync(term, ready));
  }

  private async sync(term: Term, ready: () => void): Promise<void> {
    const { root } = this.workspace;
    const inForce = new Definitions();
    const lookout = new Lookout(new Git(root, term.signal), inForce, throttled(this.log));
    const wakeup = new FileWakeup(term.signal);
    const unsubscribe = this.bus.onSignal('definitions-changed', ({ events }) => {
      if (events?.some(({ type }) => type === 'hook:files-accepted')) wakeup.wake();
    });
    try {
      for await (const { isFirst } of definitionChanges(root, wakeup, term.signal)) {
        let look: Look | undefined;
        while (!look) {
          await inForce.catchUp(this.store);
          look = await lookout.look(new Runs(this.store, this.workspace, inForce.config));
        }
        const facts = await this.record(look, inForce, term, isFirst);
        if (isFirst || facts.some(({ type }) => type !== 'hook:files-seen')) this.report(inForce);
        wakeup.watch(await lookout.refFiles());
        // What was recorded may name another target, and the target may have moved before it was watched.
        if (facts.length > 0 || isFirst) wakeup.wake();
        ready();
      }
    } catch (error) {
      if (!term.signal.aborted) throw error;
    } finally {
      unsubscribe();
      wakeup.close();
    }
  }

  private async record(
    look: Look,
    inForce: Definitions,
    { name, epoch }: Term,
    isFirst: boolean,
  ): Promise<DefinitionFact[]> {
    // The store of an earlier release has definitions and not their files, and an empty checkout is no reason to drop them.
    if (!inForce.seen && look.start?.size === 0 && inForce.version > 0 && !inForce.acceptedAt) return [];
    const { version } = inForce;
    const facts = factsOfLook(inForce, look);
    // A new release may read the same files differently.
    if (facts.length === 0 && !isFirst) return [];
    for (const fact of facts) inForce.apply(fact);
    // Hooks run in the order of their files' names.
    const loaded = parseDefinitions(
      new Map([...inForce.files].sort(([a], [b]) => (a < b ? -1 : 1))),
      inForce,
    );
    loaded.diagnostics.push(...(await misnamedFileWarnings(this.workspace.root)));
    for (const fact of reconcile(inForce, loaded)) {
      inForce.apply(fact);
      facts.push(fact);
    }
    if (facts.length === 0) return [];
    // The API writes to this stream too. If it has done so since the look, the append fails and the term starts anew.
    const events = drafts(facts, { source: SOURCE, time: new Date().toISOString() });
    await this.store.appendAsLeader([{ events, stream: { name: DEFINITIONS_STREAM, version } }], {
      name,
      epoch,
    });
    return facts;
  }

  private report({ hooks, diagnostics }: Definitions): void {
    for (const diagnostic of diagnostics)
      this.log[diagnostic.severity === 'error' ? 'error' : 'warn'](
        {},
        `${locationOf(diagnostic)} ${diagnostic.message}`,
      );
    const isBroken = diagnostics.some(({ severity }) => severity === 'error');
    const kept = isBroken ? '; a file with an error keeps its last good version' : '';
    this.log.info(
      { hooks: hooks.size },
      `${hooks.size} ${hooks.size === 1 ? 'hook' : 'hooks'} in force${kept}`,
    );
  }
}
