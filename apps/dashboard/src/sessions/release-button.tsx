import type { ReactNode } from 'react';
import { api } from '../connection/api.js';
import { Command } from '../parts/command.js';

export function ReleaseButton({ id, isParked }: { id: string; isParked?: boolean }): ReactNode {
  return (
    <Command
      needs="admin"
      look="primary"
      run={() => api.sessions.release(id)}
      done={isParked ? 'Its runner is tried again now.' : 'Released the session, on a fresh budget.'}
    >
      Release
    </Command>
  );
}
