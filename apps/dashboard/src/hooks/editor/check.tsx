import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { ReactNode } from 'react';
import type { JsonObject } from '#contracts';
import type { Validation } from '#hooks/api';
import { api, Unreachable } from '../../connection/api.js';
import { QueryResult } from '../../parts/page.js';

const TYPING_MS = 200;

interface Check {
  /** The latest answer, which may be about an earlier text. */
  query: UseQueryResult<Validation>;
  diagnostics?: Validation['diagnostics'];
  entry?: JsonObject;
  obstacle?: string;
}

export function useCheck(text: string, hook?: string): Check {
  const settled = useSettled(text);
  const query = useQuery({
    queryKey: ['validation', settled, hook],
    queryFn: () => api.hooks.validate(settled, { hook, isNew: hook === undefined }),
    placeholderData: keepPreviousData,
    // A name that was free may be taken by now.
    gcTime: 0,
    retry: (_, error) => error instanceof Unreachable,
    retryDelay: 1000,
  });
  if (settled !== text || query.isPlaceholderData || !query.data)
    return {
      query,
      obstacle: query.failureReason ? `Not checked: ${query.failureReason.message}` : 'Checking…',
    };

  const { diagnostics, entries } = query.data;
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (error) return { query, diagnostics, obstacle: `First fix the error on line ${error.line}.` };
  if (entries.length !== 1) return { query, diagnostics, obstacle: 'The text must be one hook.' };
  return { query, diagnostics, entry: entries[0] as JsonObject };
}

function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(setSettled, TYPING_MS, text);
    return () => {
      clearTimeout(timer);
    };
  }, [text]);
  return settled;
}

export function Problems({ query }: Pick<Check, 'query'>): ReactNode {
  return (
    <QueryResult query={query}>
      {({ diagnostics, entries }) =>
        diagnostics.length > 0 ? (
          <ul>
            {diagnostics.map(({ severity, line, message }, index) => (
              <li key={index} className={severity === 'error' ? 'bad' : 'warn'}>
                Line {line}: {message}
              </li>
            ))}
          </ul>
        ) : entries.length === 1 ? (
          <p className="good">No problems.</p>
        ) : (
          <p className="bad">Write one hook here. Import takes a file of several.</p>
        )
      }
    </QueryResult>
  );
}
