import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Store, useStore } from '../connection/store.js';
import { Callout } from './page.js';
import { Advice } from './text.js';

const SHOWN_MS = 4000;
const latest = new Store<{ tone: 'good' | 'bad'; text: string } | undefined>(undefined);

/** Shows a short message. An error stays until it is dismissed. */
export function showNotice(tone: 'good' | 'bad', text: string): void {
  const notice = { tone, text };
  latest.set(notice);
  setTimeout(() => {
    if (tone === 'good' && latest.get() === notice) latest.set(undefined);
  }, SHOWN_MS);
}

export function Notice(): ReactNode {
  const notice = useStore(latest);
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
