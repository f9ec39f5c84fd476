import { lazy, Suspense } from 'react';
import type { ReactNode } from 'react';
import { hasCode, taskSubject } from '#contracts';
import type { ChangedFile } from '#review/api';
import type { Task } from '#tasks/api';
import { Empty, Message, QueryResult } from '../parts/page.js';
import { Tag } from '../parts/status.js';
import { withVisibleControls } from '../parts/text.js';
import { keyOf } from './draft.js';
import type { Place } from './draft.js';
import { RemarkField, startRemark } from './remarks.js';
import type { Remarking } from './remarks.js';
import { useDiff } from './use-diff.js';
import type { Diff } from './use-diff.js';
import './diff.css';

const Hunks = lazy(async () => ({ default: (await import('./hunks.js')).Hunks }));

interface Props {
  diff: Diff;
  /** Without it, the diff takes no remarks. */
  draft?: Remarking;
}

export function TaskDiff({ id, chainId, commitHash }: Task): ReactNode {
  return <ChangedFiles diff={useDiff(taskSubject(id, chainId), commitHash)} />;
}

export function ChangedFiles({ diff, draft }: Props): ReactNode {
  const { error } = diff.files;
  if (error && hasCode(error, 'not-found')) return <Empty>{`There is no diff: ${error.message}.`}</Empty>;
  return (
    <QueryResult query={diff.files}>
      {(files) =>
        files.length === 0 ? (
          <Empty>It has changed no file.</Empty>
        ) : (
          files.map((file) => <File key={file.path} {...{ file, diff, draft }} />)
        )
      }
    </QueryResult>
  );
}

function File({ file, diff, draft }: Props & { file: ChangedFile }): ReactNode {
  const { path, oldPath, status, added, removed, traits, blob } = file;
  const query = diff.patches.get(path);
  const remarks = new Map(draft?.remarks.map((remark) => [keyOf(remark), remark]));
  const placeOf = (line?: Partial<Place>): Place => ({ file: path, blob, ...line });
  const remarkOn = (line?: Partial<Place>): ReactNode => {
    const remark = remarks.get(keyOf(placeOf(line)));
    return draft && remark && <RemarkField remark={remark} draft={draft} />;
  };
  const onRemark =
    draft &&
    ((line?: Partial<Place>): void => {
      startRemark(draft, placeOf(line));
    });
  return (
    <details className="fold diff-file" open={query !== undefined}>
      <summary
        onClick={(event) => {
          event.preventDefault();
          diff.setOpen(path, query === undefined);
        }}
      >
        <code>{withVisibleControls(oldPath === undefined ? path : `${oldPath} → ${path}`)}</code>
        {[...(status === 'modified' ? [] : [status]), ...traits].map((word) => (
          <Tag key={word}>{word}</Tag>
        ))}
        {added + removed > 0 && (
          <>
            <span className="good">+{added}</span>
            <span className="bad">−{removed}</span>
          </>
        )}
      </summary>
      {query && (
        <>
          <QueryResult query={query}>
            {(patch) => (
              <Suspense fallback={<p className="empty loading">Loading…</p>}>
                {patch.hunks.length === 0 ? (
                  <Empty>It has no lines to show.</Empty>
                ) : (
                  <Hunks patch={patch} below={remarkOn} onRemark={onRemark} />
                )}
                {patch.isCut && (
                  <Message tone="warn">
                    This is only the start of a very long file. "hookline task diff" shows all of it.
                  </Message>
                )}
              </Suspense>
            )}
          </QueryResult>
          {remarkOn() ??
            (onRemark && (
              <button
                className="quiet"
                onClick={() => {
                  onRemark();
                }}
              >
                Remark on this file
              </button>
            ))}
        </>
      )}
    </details>
  );
}
