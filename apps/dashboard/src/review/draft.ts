import { useSyncExternalStore } from 'react';
import { taskSubject } from '#contracts';
import type { Task } from '#tasks/api';

/** Without `line`, a place is the whole file. `blob` is the content that the line's number refers to. */
export interface Place {
  file: string;
  blob?: string;
  line?: number;
  isRemoved?: boolean;
}

export type Remark = Place & { text: string; commit?: string };

/** A rejection that is being written. The browser keeps it until it is sent. */
export interface Draft {
  reason: string;
  remarks: Remark[];
  change: (to: Partial<Pick<Draft, 'reason' | 'remarks'>>) => void;
  discard: () => void;
}

const EMPTY = JSON.stringify({ reason: '', remarks: [] });

export function useDraft({ id, chainId, createdAt }: Task): Draft {
  // Another workspace may be served at this address later, with a task of the same name.
  const key = `draft ${taskSubject(id, chainId)} ${createdAt}`;
  const stored = useSyncExternalStore(followStorage, () => localStorage.getItem(key) ?? EMPTY);
  const save = (text: string): void => {
    if (text === EMPTY) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    // The browser tells only the other tabs.
    dispatchEvent(new Event('storage'));
  };
  const draft = JSON.parse(stored) as Pick<Draft, 'reason' | 'remarks'>;
  return {
    ...draft,
    change: (to) => {
      save(JSON.stringify({ ...draft, ...to }));
    },
    discard: () => {
      save(EMPTY);
    },
  };
}

function followStorage(onChange: () => void): () => void {
  addEventListener('storage', onChange);
  return () => {
    removeEventListener('storage', onChange);
  };
}

export function keyOf({ file, blob, line, isRemoved = false }: Place): string {
  return JSON.stringify([file, blob, line, isRemoved]);
}

export function writtenRemarks({ remarks }: Draft): Remark[] {
  return remarks.filter(({ text }) => text.trim() !== '');
}
