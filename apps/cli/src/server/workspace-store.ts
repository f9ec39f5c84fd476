import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { HooklineError, parseJsonObject } from '#contracts';
import type { Log } from '#engine/service';
import { DATA, replaceFile, setting } from '#workspace';
import type { Settings, Workspace } from '#workspace';
import { CLUSTER, isDeliberate, isExternal, isSameStore, whereHistoryIs } from './store-choice.js';
import type { StoreChoice } from './store-choice.js';

const EMBEDDED = 'pglite';
const IN_CLUSTER = 'cluster/postgres';

export class WorkspaceStore {
  private readonly wanted: StoreChoice;
  private readonly used?: StoreChoice;
  private readonly file: string;

  constructor(
    private readonly workspace: Workspace,
    private readonly settings: Settings,
    isCluster = false,
  ) {
    // A URL's user, password and options may change, and must not be saved.
    const url = settings.databaseUrl?.replace(/^\w+:\/\/([^/]*@)?([^?]*).*/s, 'postgres://$2');
    const database = url ?? (isCluster ? CLUSTER : undefined);
    this.wanted = { database, dataDir: setting('DATA_DIR'), namespace: setting('NAMESPACE') };
    this.file = join(workspace.stateDir, DATA, 'store.json');
    this.used = this.lastUsed();
  }

  get hasEmbedded(): boolean {
    return existsSync(join(this.workspace.dataDir, EMBEDDED));
  }

  checkForServer(log: Log): void {
    const { wanted, used } = this;
    if (!used || isSameStore(wanted, used)) return;
    const hasOwnHistory = wanted.namespace === used.namespace && this.isOnDisk(wanted);
    if (!hasOwnHistory && !isDeliberate(wanted, used)) throw this.refusal(used);
    const movesIn = this.hasEmbedded && isSameStore({ ...wanted, database: undefined }, used);
    if (!movesIn)
      log.warn({}, `this start uses another store than the last; until now, ${whereHistoryIs(used)}`);
  }

  checkForCommand(note?: (text: string) => void): void {
    const { wanted, used } = this;
    if (!used || isSameStore(wanted, used)) return;
    if (!note || !isDeliberate(wanted, used)) throw this.refusal(used);
    note(`This uses the store that your HOOKLINE_ settings name; ${whereHistoryIs(used)}.`);
  }

  record(): void {
    this.workspace.createDataDir();
    replaceFile(this.file, JSON.stringify(this.wanted), { flush: true });
  }

  /** Moves the embedded history into the PostgreSQL at `url`, if that has none. `isLocked`: the caller holds the data folder. */
  async bringEmbeddedInto(url: string, log: Log, isLocked = false): Promise<void> {
    const { wanted, used = wanted, workspace, settings } = this;
    if (!this.hasEmbedded || used.namespace !== wanted.namespace) return;
    const { dataDir } = workspace;
    const { copyIntoEmptyStore } = await import('#engine/store');
    if (!(await copyIntoEmptyStore({ dataDir, isLocked }, { url }, settings.namespace))) {
      if (this.used && used.database === undefined)
        log.warn({}, `PostgreSQL has a history of its own, so the embedded one stays in ${dataDir}`);
      return;
    }
    this.record();
    const retired = join(dataDir, `${EMBEDDED}.moved-${Date.now()}`);
    renameSync(join(dataDir, EMBEDDED), retired);
    log.warn(
      {},
      `the embedded history has moved into PostgreSQL; ${retired} is no longer used, and can be deleted`,
    );
  }

  /** A local store counts only while it is on disk, and then even without a record. */
  private lastUsed(): StoreChoice | undefined {
    const recorded = existsSync(this.file) ? parseJsonObject(readFileSync(this.file, 'utf8')) : undefined;
    const { dataDir, namespace } = this.wanted;
    const onDisk = [CLUSTER, undefined].map((database) => ({ database, dataDir, namespace }));
    return [...(recorded ? [recorded as StoreChoice] : []), ...onDisk].find(
      (choice) => isExternal(choice) || this.isOnDisk(choice),
    );
  }

  private isOnDisk(choice: StoreChoice): boolean {
    return !isExternal(choice) && existsSync(this.folderOf(choice));
  }

  private folderOf({ database, dataDir }: StoreChoice): string {
    const { root, stateDir } = this.workspace;
    return resolve(root, dataDir ?? join(stateDir, DATA), database === CLUSTER ? IN_CLUSTER : EMBEDDED);
  }

  private refusal(used: StoreChoice): HooklineError {
    const toLeave = isExternal(used) ? `delete ${this.file}` : `move ${this.folderOf(used)} away`;
    return new HooklineError(
      'conflict',
      `${whereHistoryIs(used)}, and this would use another store; to leave that history, ${toLeave}`,
    );
  }
}
