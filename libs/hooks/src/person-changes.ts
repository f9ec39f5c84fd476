import type { DefinitionFact, FileContent, SeenFile, SeenTarget, TakenBy } from '#contracts';
import type { Definitions } from './definitions.js';
import { differ } from './differ.js';

/** A change to a file in the checkout. `git` is unset outside a repository. */
export interface Write {
  /** In epoch milliseconds. */
  time: number;
  /** An agent that can edit the checkout was running in it. */
  isDuringAgent: boolean;
  git?: {
    /** A checkout or a rebase has brought the file to what HEAD has. */
    isSwitched: boolean;
    /** A sign of editing that no git command leaves behind. */
    handTrace?: 'new-content' | 'edited-in-place' | 'moved' | 'removed-alone';
  };
}

/** A move of the target branch. In `changes`, a removed file has no content. */
export interface Move {
  message: string;
  isForward: boolean;
  isDuringAgent: boolean;
  /** Any hook or session was running, wherever. */
  isDuringWork: boolean;
  changes: { path: string; content?: FileContent; isTasksCommit: boolean }[];
}

export interface Look {
  checkout: Map<string, { content: FileContent; seen: SeenFile }>;
  writes: Map<string, Write>;
  moves: Move[];
  target?: SeenTarget;
  isOnTarget: boolean;
  start?: Map<string, FileContent>;
}

export function verdictOn({ isDuringAgent, git }: Write): 'take' | 'keep' | 'ask' {
  if (git && !git.handTrace) return git.isSwitched ? 'keep' : 'ask';
  return isDuringAgent ? 'ask' : 'take';
}

/** `isSuspect`: the change may be a task's, which a hook or an agent could be bringing to the target. */
export function moverOf(move: Move, isSuspect: boolean): TakenBy | undefined {
  const { message, isForward, isDuringAgent, isDuringWork } = move;
  if (message.startsWith('hookline landing')) return 'landing';
  if (/^(hookline|reset|rebase)\b/.test(message) || isDuringAgent || (isSuspect && isDuringWork))
    return undefined;
  return isForward || /^(commit|pull)\b/.test(message) ? 'target' : undefined;
}

export function factsOfLook(
  { files, seen, acceptedAt }: Pick<Definitions, 'files' | 'seen' | 'acceptedAt'>,
  { checkout, writes, moves, target, isOnTarget, start }: Look,
): DefinitionFact[] {
  const taken = new Map<string, { content?: FileContent; by: TakenBy }>();
  const inCheckout = (path: string): FileContent | undefined => checkout.get(path)?.content;
  const inForce = (path: string): FileContent | undefined =>
    taken.has(path) ? taken.get(path)?.content : files.get(path);
  const wasAsked = (path: string): boolean => seen?.asked.includes(path) === true;

  for (const [path, content] of start ?? []) taken.set(path, { content, by: 'start' });
  for (const move of moves) {
    for (const { path, content, isTasksCommit } of move.changes) {
      const by = moverOf(move, isTasksCommit || wasAsked(path) || writes.get(path)?.isDuringAgent === true);
      // A commit of part of a saved file must not undo the rest of the save.
      const isSaved =
        isOnTarget && move.message.startsWith('commit') && !differ(inForce(path), inCheckout(path));
      if (by && !isSaved) taken.set(path, { content, by });
    }
  }
  for (const [path, write] of writes)
    if (verdictOn(write) === 'take') taken.set(path, { content: inCheckout(path), by: 'save' });
  const paths = [...new Set([...files.keys(), ...taken.keys(), ...checkout.keys()])].sort();
  // A file that has changed since the person accepted it is not what they accepted.
  for (const path of paths)
    if (acceptedAt !== undefined && (writes.get(path)?.time ?? 0) <= acceptedAt)
      taken.set(path, { content: inCheckout(path), by: 'accept' });

  const differing = paths.filter((path) => differ(inForce(path), inCheckout(path)));
  const asked = differing.filter((path) => {
    const write = writes.get(path);
    return isOnTarget || (write ? verdictOn(write) === 'ask' : wasAsked(path));
  });
  const seenFiles = Object.fromEntries([...checkout].map(([path, file]) => [path, file.seen]));
  const now = { checkout: seenFiles, target, differing, asked };
  const facts = [...taken].flatMap(([path, { content, by }]): DefinitionFact[] =>
    differ(files.get(path), content) ? [{ type: 'hook:file-taken', data: { path, content, by } }] : [],
  );
  // The target moves with every landing, so a move that changed no definition is not worth an event.
  const isNew =
    facts.length + moves.length > 0 ||
    acceptedAt !== undefined ||
    differ({ ...seen, target: seen?.target?.branch }, { ...now, target: target?.branch });
  return isNew ? [...facts, { type: 'hook:files-seen', data: now }] : [];
}
