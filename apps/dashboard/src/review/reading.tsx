import { useState } from 'react';
import type { ReactNode } from 'react';
import type { TaskDetail } from '#attention/api';
import { taskSubject } from '#contracts';
import { describeFinding, needsPerson } from '#contracts/findings';
import type { Finding } from '#contracts/findings';
import { shortHash } from '#sdk/wording';
import { useHasRights } from '../connection/rights.js';
import { counted } from '../parts/figures.js';
import { Callout, Panel } from '../parts/page.js';
import { Tag } from '../parts/status.js';
import { plain } from '../parts/text.js';
import { ChangedFiles } from './diff.js';
import { keyOf, useDraft, writtenRemarks } from './draft.js';
import type { Remark } from './draft.js';
import { RemarkField } from './remarks.js';
import { useDiff } from './use-diff.js';
import type { Diff } from './use-diff.js';

/** What a person has before them on a task's page. They can approve nothing else. */
export interface Reading {
  /** None for the work as it is now. */
  commit?: string;
  diff: Diff;
  /** Set while the task has a commit that the person has not opened. */
  openNewCommit?: () => void;
  canApprove: boolean;
}

export function useReading(task: TaskDetail): Reading {
  const { commitHash, status } = task;
  const [commit, open] = useState(commitHash);
  const isUnderReview = commitHash !== undefined && status !== 'done' && status !== 'reverted';
  // A commit that waits for a verdict never takes the place of another unasked.
  if (!isUnderReview && commit !== commitHash) open(commitHash);
  const isOutdated = commit !== commitHash;
  const diff = useDiff(taskSubject(task.id, task.chainId), commit, hasBegun(task) && !isOutdated);
  const openNewCommit = (): void => {
    open(commitHash);
  };
  return { commit, diff, ...(isOutdated && { openNewCommit }), canApprove: !isOutdated && diff.isShown };
}

function hasBegun({ status }: TaskDetail): boolean {
  return status !== 'todo' && status !== 'backlog';
}

export function NewCommit({ openNewCommit }: Reading): ReactNode {
  return (
    openNewCommit && (
      <div role="alert">
        <Callout tone="warn">
          <div className="row">
            <p>A new commit was submitted. Open it before you approve.</p>
            <button className="primary push" onClick={openNewCommit}>
              Open the new commit
            </button>
          </div>
        </Callout>
      </div>
    )
  );
}

export function FindingsPanel({ findings = [] }: { findings?: Finding[] }): ReactNode {
  return (
    findings.length > 0 && (
      <Panel title="Findings">
        <ul className="items">
          {findings.map((finding, index) => (
            <li key={index} className="row">
              {plain(describeFinding(finding))}
              {needsPerson(finding) && <Tag>needs a person</Tag>}
            </li>
          ))}
        </ul>
      </Panel>
    )
  );
}

export function ChangesPanel({ task, reading }: { task: TaskDetail; reading: Reading }): ReactNode {
  const { commit, diff, openNewCommit } = reading;
  const draft = { ...useDraft(task), commit };
  const takesRemarks = useHasRights('work') && task.status !== 'done' && task.status !== 'cancelled';
  if (!hasBegun(task)) return null;
  const count = takesRemarks ? writtenRemarks(draft).length : 0;
  const isOnPage = ({ file, blob }: Remark): boolean =>
    diff.files.data?.some((each) => each.path === file && each.blob === blob) ?? true;
  const aside = (
    <span className="muted">
      {count > 0 && `${counted(count, 'remark')} to send with Reject · `}
      {commit ? (
        <code>{shortHash(commit)}</code>
      ) : openNewCommit ? (
        'before the new commit'
      ) : (
        'as they are now'
      )}
    </span>
  );
  return (
    <Panel title="Changes" aside={aside}>
      {takesRemarks &&
        draft.remarks
          .filter((remark) => !isOnPage(remark))
          .map((remark) => <RemarkField key={keyOf(remark)} remark={remark} draft={draft} />)}
      <ChangedFiles diff={diff} draft={takesRemarks ? draft : undefined} />
    </Panel>
  );
}
