import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { ifMissing, messageOf } from '#contracts';
import { Bus } from '#engine/bus';
import { FileWakeup, Log, throttled } from '#engine/service';
import { derivedId, draft, EventStore, Leaders } from '#engine/store';
import type { Term } from '#engine/store';
import { Git, GitHooks, readNote } from '#git';
import type { Note } from '#git';
import { Workspace } from '#workspace';
import { causeNamed } from '../changes/causes.js';
import { SOURCE, userOf } from '../origin.js';
import { followBranches } from './branches.js';
import { factOf } from './git-facts.js';
import { loggedPushes, unloggedPushes } from './pushes.js';
import type { Push } from './pushes.js';

interface NoteFile {
  file: string;
  /** In epoch milliseconds. */
  time: number;
  note?: Note;
}

/** How often to look anyway, since some file systems send no notifications. */
const LONGEST_WAIT_MS = 60_000;
/** How long a push may take to succeed, and a note to be finished. */
const MAX_WAIT_MS = 3_600_000;
const FIRST_LOOK_MS = 100;
/** Lets another tool finish writing its hooks. */
const SETTLE_MS = 100;

/** A note from git's hooks is deleted only once its event is stored. */
@Injectable()
export class GitWatcher implements OnApplicationBootstrap {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly workspace: Workspace,
    private readonly leaders: Leaders,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.leaders.contend('git-watch', (term, ready) => this.lead(term, ready));
  }

  private async lead(term: Term, ready: () => void): Promise<void> {
    const failed = new AbortController();
    const git = new Git(this.workspace.root, AbortSignal.any([term.signal, failed.signal]));
    const [notes, scripts] = [new FileWakeup(git.signal), new FileWakeup(git.signal)];
    ready();
    try {
      const hooks = await this.repository(git, notes);
      if (hooks)
        await Promise.all([
          this.followNotes(hooks, notes, git, term),
          this.keepInstalled(hooks, scripts, git),
          followBranches(hooks.shared, git.signal, () => {
            this.bus.signal('branches-moved', Date.now());
          }),
        ]);
    } catch (error) {
      if (!term.signal.aborted) throw error;
    } finally {
      failed.abort();
      for (const wakeup of [notes, scripts]) wakeup.close();
    }
  }

  private async repository(git: Git, wakeup: FileWakeup): Promise<GitHooks | undefined> {
    while (!git.signal.aborted) {
      wakeup.watch([join(git.cwd, '.git')]);
      const hooks = await GitHooks.of(git).catch(() => undefined);
      if (hooks) return hooks;
      await wakeup.wait(LONGEST_WAIT_MS);
    }
    return undefined;
  }

  private async keepInstalled(hooks: GitHooks, wakeup: FileWakeup, git: Git): Promise<void> {
    const warn = throttled(this.log);
    while (!git.signal.aborted) {
      try {
        const folder = await hooks.folder();
        git.signal.throwIfAborted();
        wakeup.watch([folder, hooks.recorder, join(hooks.shared, 'config')]);
        for (const { path } of await hooks.restore())
          this.log.info({}, `put Hookline's line back into ${path}`);
      } catch (error) {
        git.signal.throwIfAborted();
        warn(`cannot keep git's hooks installed: ${messageOf(error)}`);
      }
      await wakeup.wait(MAX_WAIT_MS);
      await sleep(SETTLE_MS, undefined, { signal: git.signal });
    }
  }

  private async followNotes(hooks: GitHooks, wakeup: FileWakeup, git: Git, term: Term): Promise<void> {
    // When each push that may still be running is next looked at, which is less and less often.
    let nextLooks = new Map<string, number>();
    while (!git.signal.aborted) {
      wakeup.watch([hooks.notesFolder]);
      const notes = await notesIn(hooks.notesFolder);
      const waiting = new Map<string, number>();
      for (const [index, left] of notes.entries()) {
        const { file, time, note } = left;
        const now = Date.now();
        let isDone = now - time > MAX_WAIT_MS;
        if (note?.hook === 'pre-push') {
          const next = notes
            .slice(index + 1)
            .find((later) => later.note?.hook === note.hook && later.note.argument === note.argument);
          const look = nextLooks.get(file) ?? 0;
          const isDue = next !== undefined || now >= look;
          isDone =
            isDue &&
            ((await this.recordPushes(note, time, next?.time ?? Infinity, git, term)) ||
              isDone ||
              next !== undefined);
          if (!isDone) waiting.set(file, isDue ? now + Math.max((now - time) / 4, FIRST_LOOK_MS) : look);
        } else if (note) {
          await this.record(derivedId(file, String(time)), { note, time }, git, term);
          isDone = true;
        }
        if (isDone) await rm(file, { force: true });
      }
      nextLooks = waiting;
      await wakeup.wait(
        Math.max(0, Math.min(LONGEST_WAIT_MS, ...[...waiting.values()].map((look) => look - Date.now()))),
      );
    }
  }

  /** Returns whether every ref that the note lists has been pushed. */
  private async recordPushes(
    note: Note,
    time: number,
    until: number,
    git: Git,
    term: Term,
  ): Promise<boolean> {
    const [from, to] = [Math.floor(time / 1000), Math.floor(until / 1000)];
    const unlogged = await unloggedPushes(note, git);
    const logged = (await loggedPushes(note.argument, git)).filter(
      (push) => from <= push.time && push.time < to,
    );
    const pushes: Push[] = [...logged, ...unlogged];
    for (const push of pushes) {
      const id = derivedId(
        note.argument,
        push.ref.replace(/^refs\/heads\//, ''),
        push.object,
        String(push.time),
      );
      await this.record(
        id,
        { note, push, time: push.time === undefined ? time : push.time * 1000 },
        git,
        term,
      );
    }
    const hasArrived = ({ ref, object }: Push): boolean =>
      pushes.some((push) => push.ref === ref && push.object === object);
    return note.isComplete && note.updates.every(hasArrived);
  }

  private async record(
    id: string,
    { note, push, time }: { note: Note; push?: Push; time: number },
    git: Git,
    term: Term,
  ): Promise<void> {
    if ((await this.store.byIds([id])).has(id)) return;
    const fact = await factOf(note, push, git, this.workspace);
    if (!fact) return;
    const [user, cause] = await Promise.all([userOf(git), causeNamed(this.store, note.cause)]);
    const event = draft(fact, { id, source: SOURCE, time: new Date(time).toISOString(), user, cause });
    await this.store.appendAsLeader([{ events: [event] }], term);
  }
}

async function notesIn(folder: string): Promise<NoteFile[]> {
  const notes: NoteFile[] = [];
  for (const name of (await readdir(folder).catch(ifMissing)) ?? []) {
    const file = join(folder, name);
    const note = readNote(await readFile(file, 'utf8'));
    notes.push({ file, note, time: (await stat(file)).mtimeMs });
  }
  return notes.sort((a, b) => a.time - b.time);
}
