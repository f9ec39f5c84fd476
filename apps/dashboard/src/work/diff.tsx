import { lazy, Suspense } from 'react';
import type { ReactNode } from 'react';
import { hasCode, taskSubject } from '#contracts';
import type { Task } from '#tasks/api';
import { useLive } from '../connection/live.js';
import { Empty, Message, QueryResult } from '../parts/page.js';

const DiffFiles = lazy(async () => ({ default: (await import('./diff-files.js')).DiffFiles }));

export function TaskDiff({ id, chainId, commitHash }: Task): ReactNode {
  const subject = taskSubject(id, chainId);
  const query = useLive(['diff', subject, commitHash], ({ tasks }) => tasks.diff(subject), {
    restMs: commitHash === undefined ? 5000 : 60_000,
  });
  if (query.error && hasCode(query.error, 'not-found'))
    return <Empty>{`There is no diff: ${query.error.message}.`}</Empty>;
  return (
    <QueryResult query={query}>
      {({ diff, truncated }) =>
        diff === '' && !truncated ? (
          <Empty>It has changed no file.</Empty>
        ) : (
          <Suspense fallback={<p className="empty loading">Loading…</p>}>
            {truncated && (
              <Message tone="warn">
                The diff is too long, and this is only its start. Read the rest with git.
              </Message>
            )}
            <DiffFiles diff={diff} />
          </Suspense>
        )
      }
    </QueryResult>
  );
}
