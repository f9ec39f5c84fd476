import { useQueries, useQuery } from '@tanstack/react-query';
import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { hasCode } from '#contracts';
import type { ChangedFile } from '#review/api';
import { collect } from '#sdk/pages';
import { Api } from '../connection/api.js';
import type { Patch } from './hunks.js';

/** Small files are open from the start, up to these totals. Any other is loaded when it is opened. */
const OPEN = { files: 20, linesEach: 400 };
/** About a mebibyte, which is as much as a browser draws without stalling. */
const MOST_PAGES = 6;
const RETRY_MS = 1000;
const LIVE_MS = 5000;

export interface Diff {
  files: UseQueryResult<ChangedFile[]>;
  /** Of the open files, by path. */
  patches: Map<string, UseQueryResult<Patch> | undefined>;
  setOpen: (path: string, isOpen: boolean) => void;
  /** The list and every open file are on the page. */
  isShown: boolean;
}

/** The changes of one submitted commit, or without one, of the work as it is now. */
export function useDiff(subject: string, commit: string | undefined, enabled = true): Diff {
  const files = useQuery({
    queryKey: ['changed files', subject, commit],
    queryFn: async ({ signal }) =>
      (await collect(({ after }) => new Api(signal).tasks.changedFiles(subject, { commit, after }))).items,
    enabled,
    refetchInterval: ({ state }) => (commit === undefined ? LIVE_MS : state.error !== null && RETRY_MS),
  });
  const [chosen, setChosen] = useState(new Map<string, boolean>());
  const open = (files.data ?? []).filter((file, index) => chosen.get(file.path) ?? startsOpen(file, index));
  const patches = useQueries({
    queries: open.map(({ path, oldBlob, blob }) => ({
      queryKey: ['patch', subject, commit, path, oldBlob, blob],
      queryFn: ({ signal }: { signal: AbortSignal }) => readPatch(new Api(signal), subject, { commit, path }),
      staleTime: Infinity,
      structuralSharing: false,
      refetchInterval: ({ state }: { state: { error: unknown } }) => state.error !== null && RETRY_MS,
    })),
  });
  const hasNoDiff = commit === undefined && hasCode(files.error, 'not-found');
  return {
    files,
    patches: new Map(open.map(({ path }, index) => [path, patches[index]])),
    setOpen: (path, isOpen) => {
      setChosen((before) => new Map(before).set(path, isOpen));
    },
    isShown: hasNoDiff || [files, ...patches].every(({ data }) => data !== undefined),
  };
}

function startsOpen({ added, removed, traits }: ChangedFile, index: number): boolean {
  const lines = added + removed;
  return index < OPEN.files && lines > 0 && lines <= OPEN.linesEach && !traits.includes('generated');
}

async function readPatch(
  api: Api,
  subject: string,
  query: { commit?: string; path: string },
): Promise<Patch> {
  const pages: string[] = [];
  let after: string | undefined;
  do {
    const { diff, next } = await api.tasks.diff(subject, { ...query, after });
    pages.push(diff);
    after = next ?? undefined;
  } while (after !== undefined && pages.length < MOST_PAGES);
  return (await import('./hunks.js')).parsePatch(pages.join(''), after !== undefined);
}
