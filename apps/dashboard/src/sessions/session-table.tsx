import type { ReactNode } from 'react';
import { costOf, describeCost, taskNamedIn } from '#contracts';
import type { Session } from '#sessions/api';
import { Ago, Elapsed } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { Status } from '../parts/status.js';
import { RowLink, Table } from '../parts/table.js';
import { plain } from '../parts/text.js';

interface Props {
  items: Omit<Session, 'context'>[];
  empty: string;
  isOfOneTask?: boolean;
}

export function SessionTable({ isOfOneTask, ...props }: Props): ReactNode {
  return (
    <Table
      {...props}
      keyOf={({ sessionId }) => sessionId}
      columns={{
        Status: { width: 122, cell: ({ status }) => <Status of={status} /> },
        Role: {
          width: 130,
          cell: ({ sessionId, role }) => <RowLink to={to.session(sessionId)}>{role}</RowLink>,
        },
        'Works on': !isOfOneTask && {
          cell: (session) => taskNamedIn(session) ?? session.workflowId,
        },
        Runner: !isOfOneTask && { width: 110, cell: ({ runner }) => runner },
        Note: {
          cell: ({ question, waiting, error, abandoned }) => (
            <span className="muted">
              {plain(
                (
                  (question && `asks: ${question.text}`) ??
                  waiting ??
                  error ??
                  (abandoned && 'did not move its task') ??
                  ''
                ).slice(0, 200),
              )}
            </span>
          ),
        },
        Cost: {
          width: 120,
          kind: 'figure',
          cell: (session) => describeCost(costOf([session])),
        },
        Took: {
          width: 92,
          kind: 'figure',
          cell: ({ startedAt, completedAt }) => <Elapsed from={startedAt} to={completedAt} />,
        },
        Created: !isOfOneTask && {
          width: 96,
          kind: 'figure',
          cell: ({ createdAt }) => <Ago time={createdAt} />,
        },
      }}
    />
  );
}
