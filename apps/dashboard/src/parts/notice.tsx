import { X } from 'lucide-react';
import { useEffect } from 'react';
import type { ReactNode } from 'react';
import { useLocation } from 'react-router';
import { Unreachable } from '../connection/api.js';
import { Store, useStore } from '../connection/store.js';
import { onReconnect } from '../connection/stream.js';
import { Callout } from './page.js';
import { Advice } from './text.js';

export interface NoticeText {
  tone: 'good' | 'warn' | 'bad';
  text: string;
}

const SHOWN_MS = 4000;
const latest = new Store<(NoticeText & { error?: Error }) | undefined>(undefined);

export function showNotice(tone: NoticeText['tone'], text: string): void {
  const notice = { tone, text };
  latest.set(notice);
  setTimeout(() => {
    if (tone === 'good' && latest.get() === notice) dismiss();
  }, SHOWN_MS);
}

export function showError(error: Error): void {
  latest.set({ tone: 'bad', text: error.message, error });
}

function dismiss(): void {
  latest.set(undefined);
}

onReconnect(() => {
  if (latest.get()?.error instanceof Unreachable) dismiss();
});
addEventListener('keydown', ({ key }) => {
  if (key === 'Escape') dismiss();
});

export function Notice(): ReactNode {
  const notice = useStore(latest);
  const { pathname } = useLocation();
  useEffect(
    () => () => {
      if (latest.get()?.tone !== 'good') dismiss();
    },
    [pathname],
  );
  return (
    <div className="notice" role="status">
      {notice && (
        <Callout tone={notice.tone}>
          <div className="row">
            <div tabIndex={notice.tone === 'good' ? undefined : 0}>
              <Advice>{notice.text}</Advice>
            </div>
            <button className="quiet push" aria-label="Dismiss" onClick={dismiss}>
              <X />
            </button>
          </div>
        </Callout>
      )}
    </div>
  );
}
