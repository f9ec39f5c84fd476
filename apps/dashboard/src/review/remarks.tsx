import type { ReactNode } from 'react';
import { shortHash } from '#sdk/wording';
import type { LineComment, Task } from '#tasks/api';
import { Field } from '../parts/command.js';
import { withVisibleControls } from '../parts/text.js';
import { keyOf, useDraft, writtenRemarks } from './draft.js';
import type { Draft, Place, Remark } from './draft.js';
import './diff.css';

/** The draft, and the commit that new remarks are about. */
export type Remarking = Draft & { commit?: string };

export function startRemark({ remarks, change, commit }: Remarking, place: Place): void {
  if (!remarks.some((each) => keyOf(each) === keyOf(place)))
    change({ remarks: [...remarks, { ...place, commit, text: '' }] });
}

export function RemarkField({ remark, draft }: { remark: Remark; draft: Remarking }): ReactNode {
  const { file, line, text } = remark;
  const replaceWith = (...replacement: Remark[]): void => {
    const remarks = draft.remarks.flatMap((each) => (keyOf(each) === keyOf(remark) ? replacement : each));
    draft.change({ remarks });
  };
  const place = withVisibleControls(line === undefined ? file : `${file}:${line}`);
  return (
    <div className="remark">
      <Field label={`Remark on ${place} ${contextOf(remark, draft.commit)}`.trim()}>
        <textarea
          rows={2}
          value={text}
          autoFocus={text === ''}
          onChange={({ target }) => {
            replaceWith({ ...remark, text: target.value });
          }}
        />
      </Field>
      <button
        type="button"
        className="quiet"
        onClick={() => {
          replaceWith();
        }}
      >
        Remove
      </button>
    </div>
  );
}

export function RejectionFields({ task }: { task: Task }): ReactNode {
  const draft = { ...useDraft(task), commit: task.commitHash };
  return (
    <>
      <Field label="Reason">
        <textarea
          name="reason"
          rows={3}
          value={draft.reason}
          onChange={({ target }) => {
            draft.change({ reason: target.value });
          }}
        />
      </Field>
      {draft.remarks.map((remark) => (
        <RemarkField key={keyOf(remark)} remark={remark} draft={draft} />
      ))}
      <p className="muted">
        To remark on a line, go back and press its number. What you have written is kept.
      </p>
    </>
  );
}

export function commentsOf(draft: Draft, commit: string | undefined): LineComment[] {
  return writtenRemarks(draft).map((remark) => ({
    file: remark.file,
    line: remark.line,
    text: `${contextOf(remark, commit)} ${remark.text.trim()}`.trim(),
  }));
}

/** Says when a line's number is not one of the submitted file. */
function contextOf({ line, isRemoved, commit }: Remark, submitted: string | undefined): string {
  const isEarlier = line !== undefined && commit !== undefined && commit !== submitted;
  const notes = [isRemoved ? 'a removed line' : [], isEarlier ? `as of ${shortHash(commit)}` : []].flat();
  return notes.length > 0 ? `(${notes.join(', ')})` : '';
}
