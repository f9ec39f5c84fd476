import { memo, useState } from 'react';
import type { ReactNode } from 'react';
import { Decoration, Diff, Hunk, markEdits, parseDiff, tokenize } from 'react-diff-view';
import type { FileData } from 'react-diff-view';
import 'react-diff-view/style/index.css';
import { Tag } from '../parts/status.js';
import { withVisibleControls } from '../parts/text.js';
import './diff.css';

const OPEN_LINES = 400;
const KINDS = { add: 'added', delete: 'deleted', rename: 'renamed', copy: 'copied', modify: undefined };

export const DiffFiles = memo(({ diff }: { diff: string }): ReactNode => {
  const files = diff === '' ? [] : parseDiff(withVisibleControls(diff.replaceAll('\r\n', '\n')));
  return files.map((file) => <File key={`${file.oldPath} ${file.newPath}`} {...file} />);
});

function File({ type, oldPath, newPath, hunks }: FileData): ReactNode {
  const lines = hunks.flatMap(({ changes }) => changes);
  const count = (kind: string): number => lines.filter((line) => line.type === kind).length;
  const [isOpen, setOpen] = useState(lines.length <= OPEN_LINES);
  const kind = KINDS[type];
  return (
    <details
      className="fold diff-file"
      open={isOpen}
      onToggle={({ currentTarget }) => {
        setOpen(currentTarget.open);
      }}
    >
      <summary>
        <code>
          {type === 'delete'
            ? oldPath
            : type === 'add' || oldPath === newPath
              ? newPath
              : `${oldPath} → ${newPath}`}
        </code>
        {kind && <Tag>{kind}</Tag>}
        <span className="good">+{count('insert')}</span>
        <span className="bad">−{count('delete')}</span>
      </summary>
      {lines.length === 0 && (
        <p className="empty">No lines to show: it is binary or empty, or only its name or mode changed.</p>
      )}
      {isOpen && lines.length > 0 && (
        <Diff
          viewType="unified"
          diffType={type}
          hunks={hunks}
          tokens={
            lines.length <= OPEN_LINES
              ? tokenize(hunks, { enhancers: [markEdits(hunks, { type: 'line' })] })
              : undefined
          }
        >
          {() =>
            hunks.flatMap((hunk) => [
              <Decoration key={`at ${hunk.content}`}>{hunk.content}</Decoration>,
              <Hunk key={hunk.content} hunk={hunk} />,
            ])
          }
        </Diff>
      )}
    </details>
  );
}
