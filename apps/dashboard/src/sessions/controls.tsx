import type { ReactNode } from 'react';
import { api } from '../connection/api.js';
import { Command } from '../parts/command.js';

export function ReleaseButton({ id }: { id: string }): ReactNode {
  return (
    <Command
      look="primary"
      run={() => api.sessions.release(id)}
      done="Released the session, on a fresh budget."
    >
      Release
    </Command>
  );
}

export function CancelButton({ id }: { id: string }): ReactNode {
  return (
    <Command
      look="danger"
      question={{
        title: 'Cancel this session?',
        body: <p>Its agent is killed. What it has changed so far stays.</p>,
      }}
      run={() => api.sessions.cancel(id)}
      done="Cancelling the session."
    >
      Cancel session
    </Command>
  );
}
