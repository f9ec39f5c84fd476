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
