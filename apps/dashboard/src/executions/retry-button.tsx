import type { ReactNode } from 'react';
import type { ExecutionDetail } from '#engine/api';
import { api } from '../connection/api.js';
import { Command } from '../parts/command.js';

export function RetryButton({
  execution,
  look,
}: {
  execution: ExecutionDetail;
  look?: 'primary';
}): ReactNode {
  const { executionId, hookHasChanged } = execution;
  const button = (label: string, latest?: boolean): ReactNode => (
    <Command
      look={hookHasChanged && !latest ? undefined : look}
      run={() => api.executions.retry(executionId, { latest })}
      done="The execution resumes at the action where it stopped."
    >
      {label}
    </Command>
  );
  if (!hookHasChanged) return button('Retry');
  return (
    <>
      {button('Retry as it ran')}
      {button('Retry with the edited hook', true)}
    </>
  );
}
