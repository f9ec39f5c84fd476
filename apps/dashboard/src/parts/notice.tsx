import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Cell, useCell } from '../connection/cell.js';
import { Callout } from './page.js';
import { Advice } from './text.js';

const SHOWN_MS = 4000;
const latest = new Cell<{ tone: 'good' | 'bad'; text: string } | undefined>(undefined);

/** Bad news stays until it is dismissed. */
export function tell(tone: 'good' | 'bad', text: string): void {
  const notice = { tone, text };
  latest.set(notice);
  setTimeout(() => {
    if (tone === 'good' && latest.get() === notice) latest.set(undefined);
  }, SHOWN_MS);
}

export function Notice(): ReactNode {
  const notice = useCell(latest);
  return (
    <div className="notice" role="status">
      {notice && (
        <Callout tone={notice.tone}>
          <div className="row">
            <Advice>{notice.text}</Advice>
            <button
              className="quiet push"
              aria-label="Dismiss"
              onClick={() => {
                latest.set(undefined);
              }}
            >
              <X />
            </button>
          </div>
        </Callout>
      )}
    </div>
  );
}
