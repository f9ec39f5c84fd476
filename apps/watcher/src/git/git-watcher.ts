import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { ifMissing } from '#contracts';
import { Git, GitHooks, readNote } from '#git';
import type { Note } from '#git';
import { derivedId, draft, EventStore, Leaders } from '#store';
import type { Term } from '#store';
import { Workspace } from '#workspace';
import { causeNamed } from '../changes/causes.js';
import { SOURCE, userOf } from '../origin.js';
import { factOf, pushesTo } from './git-facts.js';

interface Left {
  file: string;
  /** In epoch milliseconds. */
  time: number;
  note?: Note;
}

const POLL_MS = 250;
const NO_REPOSITORY_MS = 5000;
/** How long a push may take to succeed, and a note to be finished. */
const PATIENCE_MS = 3_600_000;

/** Turns the notes that git's hooks leave into events, in order. A note is deleted only once its event is stored. */
@Injectable()
export class GitWatcher implements OnApplicationBootstrap {
  constructor(
    private readonly store: EventStore,
    private readonly workspace: Workspace,
    private readonly leaders: Leaders,
  ) {}

  onApplicationBootstrap(): void {
    this.leaders.contend('git-watch', (term, ready) => this.lead(term, ready));
  }

  private async lead(term: Term, ready: () => void): Promise<void> {
    const { signal } = term;
    const git = new Git(this.workspace.root, signal);
    const nextLooks = new Map<string, number>();
    let hooks: GitHooks | undefined;
    ready();
    while (!signal.aborted) {
      hooks ??= await GitHooks.of(git).catch(() => undefined);
      if (hooks) await this.deliver(await notesIn(hooks.notesFolder), nextLooks, git, term);
      await sleep(hooks ? POLL_MS : NO_REPOSITORY_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  private async deliver(notes: Left[], nextLooks: Map<string, number>, git: Git, term: Term): Promise<void> {
    for (const [index, { file, time, note }] of notes.entries()) {
      const now = Date.now();
      let isDone = now - time > PATIENCE_MS;
      if (note?.hook === 'pre-push') {
        // It answers for the pushes up to the next one's start. The last is looked at less and less often.
        const next = notes
          .slice(index + 1)
          .find((later) => later.note?.hook === note.hook && later.note.argument === note.argument);
        if (!next && now < (nextLooks.get(file) ?? 0)) continue;
        const [from, to] = [time, next?.time ?? Infinity].map((ms) => Math.floor(ms / 1000)) as [
          number,
          number,
        ];
        for (const push of await pushesTo(note.argument, git)) {
          const id = derivedId(note.argument, push.branch, push.commit, String(push.time));
          if (from <= push.time && push.time < to)
            await this.record(id, { ...note, ...push }, push.time * 1000, git, term);
        }
        nextLooks.set(file, now + (now - time) / 4);
        isDone ||= next !== undefined;
      } else if (note) {
        await this.record(derivedId(file, String(time)), note, time, git, term);
        isDone = true;
      }
      if (!isDone) continue;
      await rm(file, { force: true });
      nextLooks.delete(file);
    }
  }

  private async record(id: string, note: Note, time: number, git: Git, term: Term): Promise<void> {
    if ((await this.store.byIds([id])).has(id)) return;
    const fact = await factOf(note, git, this.workspace);
    if (!fact) return;
    const [user, cause] = await Promise.all([userOf(git), causeNamed(this.store, note.cause)]);
    const event = draft(fact, { id, source: SOURCE, time: new Date(time).toISOString(), user, cause });
    await this.store.appendAsLeader([{ events: [event] }], term);
  }
}

async function notesIn(folder: string): Promise<Left[]> {
  const notes: Left[] = [];
  for (const name of (await readdir(folder).catch(ifMissing)) ?? []) {
    const file = join(folder, name);
    const note = readNote(await readFile(file, 'utf8'));
    notes.push({ file, note, time: (await stat(file)).mtimeMs });
  }
  return notes.sort((a, b) => a.time - b.time);
}
