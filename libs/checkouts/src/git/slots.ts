import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { digestOf } from '#contracts/branch-names';
import { hasProcessIn, withLock } from '#git';
import { removeLeftFolder } from '#sandbox/host';
import { isOfOriginal, pathOf, placeOf, replaceFile, WORKTREE_RECORDS } from '#workspace';
import type { Place, Workspace } from '#workspace';
import { makeIgnoredFolder } from './files.js';
import { rootOf, SLOTS_FOLDER } from './root.js';

/** No agent has ever worked in one of the queue's checkouts. */
type Kind = 'task' | 'queue';

interface SlotRecord extends Place {
  kind: Kind;
  /** None while the slot is idle. */
  holder?: string;
}

/** Of each kind. */
const MOST_IDLE = 4;
const PORTS_OF_SLOT = 10;
/** Workspaces get different ranges of ports, all below those that the system hands out. */
const PORT_RANGES = { first: 10_000, size: 500, count: 40 };

/** A numbered place for a checkout. It outlasts its holder, so that the next one finds the files there. */
export class Slot {
  /** For what Hookline remembers of the checkout. No task can write there. */
  readonly stateFolder: string;

  private constructor(
    private readonly workspace: Workspace,
    readonly number: number,
    private record: SlotRecord,
  ) {
    this.stateFolder = join(slotsFolderOf(workspace), `${number}`);
  }

  static all(workspace: Workspace): Slot[] {
    const folder = slotsFolderOf(workspace);
    return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
      try {
        const record = JSON.parse(readFileSync(join(folder, name, 'slot.json'), 'utf8')) as SlotRecord;
        return isOfOriginal(record, workspace) ? [] : new Slot(workspace, Number(name), record);
      } catch {
        // The slot is being made or removed.
        return [];
      }
    });
  }

  static idle(workspace: Workspace, kind?: Kind): Slot[] {
    return Slot.all(workspace).filter(
      ({ record }) => !record.holder && record.kind === (kind ?? record.kind),
    );
  }

  /** The holder's own slot if it has one, else an idle one, else a new one. */
  static async take(
    workspace: Workspace,
    { kind, holder, root }: { kind: Kind; holder: string; root?: string },
    signal: AbortSignal,
  ): Promise<Slot> {
    const parent = join(rootOf(workspace, root), SLOTS_FOLDER);
    // `worktree.root` may be shared with other repositories.
    const newPlace = (number: number): Place =>
      placeOf(join(parent, `${number}-${randomBytes(3).toString('hex')}`), workspace);
    await makeIgnoredFolder(parent);
    const slot = await withLock(lockOf(workspace), signal, async () => {
      const all = Slot.all(workspace);
      const found = all.find(({ record }) => record.holder === holder) ?? Slot.idle(workspace, kind)[0];
      let number = 1;
      while (all.some((each) => each.number === number)) number++;
      const taken = found ?? new Slot(workspace, number, { kind, ...newPlace(number) });
      if (!found) await rm(taken.stateFolder, { recursive: true, force: true });
      taken.save({ holder, ...placeOf(taken.path, workspace) });
      return taken;
    });
    if (dirname(slot.path) !== parent) {
      await removeLeftFolder(slot.path);
      slot.save(newPlace(slot.number));
    }
    return slot;
  }

  static heldBy(workspace: Workspace, holder: string): Slot | undefined {
    return Slot.all(workspace).find(({ record }) => record.holder === holder);
  }

  /** Where its checkout is, unless that has been moved to its task's name. */
  get path(): string {
    return pathOf(this.record, this.workspace);
  }

  /** `checkout` is where the holder had its checkout. A program that still works there could change the next task's. */
  async giveBack(checkout: string, signal: AbortSignal): Promise<void> {
    const isWanted = Slot.idle(this.workspace, this.record.kind).length < MOST_IDLE;
    const isKept =
      isWanted &&
      !(await hasProcessIn(checkout)) &&
      (await rename(checkout, this.path).then(
        () => true,
        () => false,
      ));
    if (!isKept) for (const path of [checkout, this.path]) await removeLeftFolder(path);
    await withLock(lockOf(this.workspace), signal, async () => {
      if (isKept) this.save({ holder: undefined });
      else await rm(this.stateFolder, { recursive: true, force: true });
    });
  }

  private save(changes: Partial<SlotRecord>): void {
    this.record = { ...this.record, ...changes };
    // A copy of the repository is told from the original by its folder of records.
    for (const folder of [this.stateFolder, join(this.workspace.stateDir, WORKTREE_RECORDS)])
      mkdirSync(folder, { recursive: true });
    replaceFile(join(this.stateFolder, 'slot.json'), JSON.stringify(this.record));
  }
}

export function slotVariables({ root }: Workspace, slot: number | undefined): Record<string, string> {
  if (slot === undefined) return {};
  const { first, size, count } = PORT_RANGES;
  const range = first + (Number.parseInt(digestOf(root), 16) % count) * size;
  return { HOOKLINE_SLOT: `${slot}`, HOOKLINE_PORT: `${range + slot * PORTS_OF_SLOT}` };
}

function slotsFolderOf({ stateDir }: Workspace): string {
  return join(stateDir, WORKTREE_RECORDS, '../slots');
}

function lockOf({ stateDir }: Workspace): string {
  return join(stateDir, WORKTREE_RECORDS, '../locks/slots');
}
