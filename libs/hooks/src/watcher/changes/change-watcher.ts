import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '#engine/bus';
import { Log, throttled } from '#engine/service';
import { EventStore, Leaders, FileStates } from '#engine/store';
import type { Term } from '#engine/store';
import { Git } from '#git';
import { Workspace } from '#workspace';
import { Definitions } from '../../definitions.js';
import { differ } from '../../differ.js';
import { ChangeTracker } from './change-tracker.js';
import { fileWatch } from './files.js';
import { GitIgnores } from './git-ignores.js';
import { PendingChanges } from './pending-changes.js';
import { specWatch } from './specs.js';
import type { FileState, Watch } from './watch.js';
import { WatchedPaths } from './watched-paths.js';
import type { PathPatterns } from './watched-paths.js';

/** A commit may have changed the definitions. Commits come in runs, so they are read this long after the first. */
const AFTER_COMMIT_MS = 500;
/** How often the definitions are read with no signal, since the bus may lose one. */
const UNSIGNALLED_MS = 30_000;

/** Starts with a look at every file, so that no change is missed while the watcher is down. */
@Injectable()
export class ChangeWatcher implements OnApplicationBootstrap {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly workspace: Workspace,
    private readonly leaders: Leaders,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    const { root } = this.workspace;
    this.contend(fileWatch(root));
    this.contend(specWatch(root, throttled(this.log)));
  }

  private contend<Content extends object>(watch: Watch<Content>): void {
    // The `serve` phase comes after the definitions are loaded. A watch that cannot start stops no other service.
    this.leaders.contend(watch.name, (term, ready) => this.lead(watch, term, ready).finally(ready), 'serve');
  }

  private async lead<Content extends object>(
    watch: Watch<Content>,
    term: Term,
    ready: () => void,
  ): Promise<void> {
    const { store, workspace } = this;
    const fileStates = await FileStates.load<Content & FileState>(store.database, watch.name);
    const choices = await FileStates.load<PathPatterns>(store.database, 'choices');
    const git = new Git(workspace.root, term.signal);
    const tracker = new ChangeTracker(watch, fileStates, store, git, term);
    const select = async (choice: PathPatterns): Promise<WatchedPaths> =>
      new WatchedPaths(
        workspace,
        choice,
        choice.honoursIgnores && choice.globs.length > 0 ? await GitIgnores.load(git) : undefined,
      );
    const definitions = new Definitions();
    const settings = (): [PathPatterns, number] => [
      watch.choose(definitions),
      definitions.config.watch.settle,
    ];
    const isOver = (): boolean => term.signal.aborted;

    // A file that is newly watched has changed only if it did so after the definition that names it.
    const earlier = choices.at(watch.name);
    const lastDefined = (await this.catchUp(definitions)).at(-1);
    let past = {
      selection: earlier && (await select(earlier)),
      until: (earlier && lastDefined) ?? Infinity,
    };

    while (!isOver()) {
      const [choice, settle] = settings();
      const selection = await select(choice);
      const pending = new PendingChanges(workspace.root, selection, settle);
      const scope = { definitions, selection, postpone: pending.add.bind(pending) };
      const stopListening = this.bus.onSignal('definitions-changed', () => {
        pending.wakeIn(AFTER_COMMIT_MS);
      });
      try {
        // The definitions may have changed since they were read, before anything listened.
        pending.wakeIn(AFTER_COMMIT_MS);
        await pending.ready();
        await tracker.check([...new Set([...(await selection.list()), ...fileStates.paths])], {
          ...scope,
          past,
        });
        if (isOver()) return;
        await choices.save(new Map([[watch.name, choice]]));
        ready();

        let until: number | undefined;
        while (!isOver() && until === undefined) {
          pending.wakeIn(UNSIGNALLED_MS);
          await tracker.check(await pending.next(() => fileStates.paths, term.signal), scope);
          const [defined] = await this.catchUp(definitions);
          until = defined !== undefined && differ([choice, settle], settings()) ? defined : pending.staleAt;
        }
        past = { selection, until: until ?? Infinity };
      } finally {
        stopListening();
        await pending.close();
      }
    }
  }

  /** Returns the time of each change, in epoch milliseconds. */
  private async catchUp(definitions: Definitions): Promise<number[]> {
    return (await definitions.catchUp(this.store)).map(({ time }) => Date.parse(time));
  }
}
