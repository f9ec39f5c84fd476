import { useState } from 'react';
import type { ReactNode } from 'react';
import type { Page, TranscriptEntry } from '#contracts';
import { queries, useLive } from '../connection/live.js';
import { exactTime } from '../parts/figures.js';
import { QueryResult, Empty } from '../parts/page.js';
import type { Tone } from '../parts/status.js';
import { plain, Text } from '../parts/text.js';

const AT_ONCE = 300;
const FOLDED_CHARACTERS = 400;
const TONES: Partial<Record<TranscriptEntry['kind'], Tone>> = { tool: 'busy', denial: 'warn', error: 'bad' };

export function Transcript({ id }: { id: string }): ReactNode {
  const key = ['transcript', id];
  // Only what is new is asked for.
  const transcript = useLive(key, async ({ sessions }) => {
    const known = queries.getQueryData<Page<TranscriptEntry>>(key);
    if (known?.next === null) return known;
    const { items, next } = await sessions.transcript(id, known?.next);
    return { items: [...(known?.items ?? []), ...items], next };
  });
  const [most, setMost] = useState(AT_ONCE);
  return (
    <QueryResult query={transcript}>
      {({ items, next }) => {
        if (items.length === 0)
          return (
            <Empty>
              {next === null ? 'The agent said nothing.' : 'What the agent says and does will appear here.'}
            </Empty>
          );
        const hidden = Math.max(items.length - most, 0);
        // A reversed column stays at its end as it grows, unless the reader has scrolled away.
        return (
          <div className="transcript" role="log" aria-label="Transcript" tabIndex={0}>
            <ol>
              {items.slice(hidden).map((entry, index) => (
                <Entry key={hidden + index} {...entry} />
              ))}
            </ol>
            {hidden > 0 && (
              <button
                onClick={() => {
                  setMost(most * 2);
                }}
              >
                Show earlier entries
              </button>
            )}
          </div>
        );
      }}
    </QueryResult>
  );
}

function Entry({ kind, time, text }: TranscriptEntry): ReactNode {
  const isFolded = kind === 'prompt' || (kind === 'result' && text.length > FOLDED_CHARACTERS);
  return (
    <li>
      <span className={TONES[kind] ?? 'muted'} title={exactTime(time)}>
        {kind}
      </span>
      {isFolded ? (
        <details>
          <summary>{plain(text.trimStart().slice(0, 80)).split('\n', 1)}…</summary>
          <Text>{text}</Text>
        </details>
      ) : (
        <pre className={kind === 'text' ? 'said' : TONES[kind]}>{plain(text).trimEnd()}</pre>
      )}
    </li>
  );
}
