import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { DEFINITIONS_STREAM, locationOf } from '#contracts';
import { Definitions, loadWorkspace, reconcile } from '#hooks';
import { Log } from '#service';
import { drafts, EventStore, Leaders } from '#store';
import type { Term } from '#store';
import { Workspace } from '#workspace';
import { definitionChanges } from './definition-changes.js';
import { SOURCE } from './origin.js';

/** Records the workspace's definitions in the history, which is where every other service reads them. */
@Injectable()
export class DefinitionSync implements OnApplicationBootstrap {
  constructor(
    private readonly store: EventStore,
    private readonly workspace: Workspace,
    private readonly leaders: Leaders,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.leaders.contend('watcher', (term, ready) => this.sync(term, ready));
  }

  private async sync({ name, epoch, signal }: Term, ready: () => void): Promise<void> {
    const { root } = this.workspace;
    const inForce = new Definitions();
    for await (const { isFirst } of definitionChanges(root, signal)) {
      // The API writes to this stream too. Should it do so again before the append, the term starts anew.
      await inForce.catchUp(this.store);
      const { version } = inForce;
      const loaded = await loadWorkspace(root, inForce);
      const facts = reconcile(inForce, loaded);
      if (facts.length > 0) {
        const events = drafts(facts, { source: SOURCE, time: new Date().toISOString() });
        await this.store.appendAsLeader([{ events, stream: { name: DEFINITIONS_STREAM, version } }], {
          name,
          epoch,
        });
        for (const fact of facts) inForce.apply(fact);
      }
      if (facts.length > 0 || isFirst) this.report(inForce);
      ready();
    }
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
