import type { ReactNode } from 'react';
import { api } from '../connection/api.js';
import { Command } from '../parts/command.js';

export function RetryButton({ id, look }: { id: string; look?: 'primary' }): ReactNode {
  return (
    <Command
      look={look}
      run={() => api.executions.retry(id)}
      done="The execution resumes at the action where it stopped."
    >
      Retry
    </Command>
  );
}

export function CancelButton({ id }: { id: string }): ReactNode {
  return (
    <Command
      look="danger"
      question={{
        title: 'Cancel this execution?',
        body: <p>A running action is killed, and the later ones do not run.</p>,
      }}
      run={() => api.executions.cancel(id)}
      done="Cancelling the execution."
    >
      Cancel execution
    </Command>
  );
}
