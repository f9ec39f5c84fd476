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
