import { useLayoutEffect, useRef, useState } from 'react';
import type { ReactNode } from 'react';
import type { Page } from '#engine/api';
import type { TranscriptEntry } from '#sessions/api';
import { queries, useLive } from '../connection/live.js';
import { exactTime } from '../parts/figures.js';
import { QueryResult, Empty } from '../parts/page.js';
import type { Tone } from '../parts/status.js';
import { plain, Text } from '../parts/text.js';

const AT_ONCE = 300;
const AT_END_PX = 24;
const FOLDED_CHARACTERS = 400;
const TONES: Partial<Record<TranscriptEntry['kind'], Tone>> = { tool: 'busy', denial: 'warn', error: 'bad' };

export function Transcript({ id }: { id: string }): ReactNode {
  const key = ['transcript', id];
  const transcript = useLive(key, async ({ sessions }) => {
    const known = queries.getQueryData<Page<TranscriptEntry>>(key);
    if (known?.next === null) return known;
    const { items, next } = await sessions.transcript(id, known?.next);
    return { items: withPiecesJoined(known?.items ?? [], items), next };
  });
  return (
    <QueryResult query={transcript}>
      {({ items, next }) =>
        items.length > 0 ? (
          <Log entries={items} />
        ) : (
          <Empty>
            {next === null ? 'The agent said nothing.' : 'What the agent says and does will appear here.'}
          </Empty>
        )
      }
    </QueryResult>
  );
}

/** A program's output arrives in pieces. A piece that continues a line joins the entry in which that line began. */
function withPiecesJoined(known: TranscriptEntry[], pieces: TranscriptEntry[]): TranscriptEntry[] {
  const entries = [...known];
  for (const piece of pieces) {
    const isOutput = ({ kind }: TranscriptEntry): boolean => kind === 'stdout' || kind === 'stderr';
    const index = entries.findLastIndex((entry) => entry.kind === piece.kind || !isOutput(entry));
    const last = entries[index];
    if (isOutput(piece) && last?.kind === piece.kind && !last.text.endsWith('\n'))
      entries[index] = { ...last, text: last.text + piece.text };
    else entries.push(piece);
  }
  return entries;
}

function Log({ entries }: { entries: TranscriptEntry[] }): ReactNode {
  const log = useRef<HTMLDivElement>(null);
  const [heldFirst, holdFirst] = useState<number>();
  const first = heldFirst ?? Math.max(entries.length - AT_ONCE, 0);
  const keptFromEnd = useRef<number>(undefined);

  useLayoutEffect(() => {
    const fromEnd = heldFirst === undefined ? 0 : keptFromEnd.current;
    keptFromEnd.current = undefined;
    if (log.current && fromEnd !== undefined) log.current.scrollTop = log.current.scrollHeight - fromEnd;
  }, [entries, heldFirst]);

  return (
    <div
      ref={log}
      className="transcript"
      role="log"
      aria-label="Transcript"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        holdFirst(scrollHeight - scrollTop - clientHeight < AT_END_PX ? undefined : first);
      }}
    >
      {first > 0 && (
        <button
          onClick={() => {
            keptFromEnd.current = log.current ? log.current.scrollHeight - log.current.scrollTop : undefined;
            holdFirst(Math.max(first - AT_ONCE, 0));
          }}
        >
          Show earlier entries
        </button>
      )}
      <ol>
        {entries.slice(first).map((entry, index) => (
          <Entry key={first + index} {...entry} />
        ))}
      </ol>
    </div>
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
