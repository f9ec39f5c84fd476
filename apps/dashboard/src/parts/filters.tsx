import { Pause, Play, X } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import parseDuration from 'parse-duration';
import { Callout } from './page.js';

/** A view's filters live in its address, so that it can be shared and gone back to. */

export function useFilters(): [Partial<Record<string, string>>, (name: string, value?: string) => void] {
  const [search, setSearch] = useSearchParams();
  const filters = Object.fromEntries([...search].filter(([, value]) => value !== ''));
  const set = (name: string, value = ''): void => {
    const changed = { ...filters, after: '', [name]: value };
    setSearch(Object.entries(changed).filter(([, each]) => each !== ''));
  };
  return [filters, set];
}

interface SelectFilterProps {
  name: string;
  label: string;
  choices: Record<string, string>;
}

export function SelectFilter({ name, label, choices }: SelectFilterProps): ReactNode {
  const [{ [name]: value = '' }, set] = useFilters();
  const all = { ...choices, [value]: choices[value] ?? value };
  return (
    <select
      aria-label={label}
      value={value}
      onChange={({ target }) => {
        set(name, target.value);
      }}
    >
      {Object.entries(all).map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function asChoices(words: readonly string[]): Record<string, string> {
  return Object.fromEntries(words.map((word) => [word, word]));
}

function applyOnEnterOrBlur(value: string, onApply: (typed: string) => void): ComponentProps<'input'> {
  const apply = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    if (currentTarget.value.trim() !== value) onApply(currentTarget.value.trim());
  };
  return {
    ref: (input) => {
      if (input && input !== document.activeElement) input.value = value;
    },
    onBlur: apply,
    onKeyDown: (event) => {
      if (event.key === 'Enter') apply(event);
    },
    onInput: (event) => {
      if (event.currentTarget.value === '') apply(event);
    },
  };
}

export function Search({
  name,
  label,
  hint = label,
}: {
  name: string;
  label: string;
  hint?: string;
}): ReactNode {
  const [{ [name]: value = '' }, set] = useFilters();
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={hint}
      {...applyOnEnterOrBlur(value, (typed) => {
        set(name, typed);
      })}
    />
  );
}

export function TimeFilter({ name, label }: { name: string; label: string }): ReactNode {
  const [{ [name]: value }, set] = useFilters();
  const time = new Date(value ?? NaN);
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toJSON() as string | null;
  return (
    <label className="row muted">
      {label}
      <input
        type="datetime-local"
        max="2999-12-31T23:59"
        {...applyOnEnterOrBlur(local?.slice(0, 16) ?? '', (typed) => {
          set(name, typed && new Date(typed).toISOString());
        })}
      />
    </label>
  );
}

export const SPANS = {
  '1h': 'Last hour',
  '24h': 'Last 24 hours',
  '7d': 'Last 7 days',
  '30d': 'Last 30 days',
};

export function ago(span: string): string {
  return new Date(Date.now() - (parseDuration(span) ?? 0)).toISOString();
}

const LONGEST_SPAN_MS = 50 * 365 * 86_400_000;

export function useSpan(): { span?: string; warning?: ReactNode } {
  const [{ span }] = useFilters();
  const ms = /^\d+[a-z]+$/i.test(span ?? '') ? (parseDuration(span) ?? 0) : 0;
  if (span === undefined || (ms > 0 && ms < LONGEST_SPAN_MS)) return { span };
  return {
    warning: (
      <Callout tone="warn">“{span}” is not a length of time, such as 12h or 7d, so it is ignored.</Callout>
    ),
  };
}

export function FixedFilter({ name, label }: { name: string; label: string }): ReactNode {
  const [{ [name]: value }, set] = useFilters();
  return (
    value && (
      <button
        title="Remove this filter"
        onClick={() => {
          set(name);
        }}
      >
        {label} is {value}
        <X />
      </button>
    )
  );
}

export function ClearFilters(): ReactNode {
  const [search, setSearch] = useSearchParams();
  return (
    [...search.keys()].some((name) => name !== 'paused') && (
      <button
        className="quiet"
        onClick={() => {
          setSearch({});
        }}
      >
        <X />
        Clear
      </button>
    )
  );
}

export function usePausedFilters(): [Partial<Record<string, string>>, boolean] {
  const [{ paused, ...filters }] = useFilters();
  return [filters, paused !== undefined];
}

export function PauseButton(): ReactNode {
  const [, setSearch] = useSearchParams();
  const [filters, paused] = usePausedFilters();
  return (
    <button
      onClick={() => {
        const changed = { ...filters, ...(!paused && { paused: '1' }) } as Record<string, string>;
        setSearch(changed, { replace: true, preventScrollReset: true });
      }}
    >
      {paused ? (
        <>
          <Play />
          Resume
        </>
      ) : (
        <>
          <Pause />
          Pause
        </>
      )}
    </button>
  );
}

export function Pager({ next }: { next: string | null }): ReactNode {
  const [{ after }, set] = useFilters();
  if (after === undefined && next === null) return null;
  return (
    <footer className="row">
      <button
        className="push"
        disabled={after === undefined}
        onClick={() => {
          set('after');
        }}
      >
        Newest
      </button>
      <button
        disabled={next === null}
        onClick={() => {
          set('after', next ?? undefined);
        }}
      >
        Older
      </button>
    </footer>
  );
}

export const NEWEST = { order: 'desc', limit: 50 } as const;
