import type { ReactNode } from 'react';
import { Decoration, Diff, getChangeKey, Hunk, markEdits, parseDiff, tokenize } from 'react-diff-view';
import type { ChangeData, GutterOptions, HunkData, HunkTokens } from 'react-diff-view';
import 'react-diff-view/style/index.css';
import { withVisibleControls } from '../parts/text.js';
import type { Place } from './draft.js';

const MOST_MARKED_LINES = 400;
/** The parser misreads many names, and the list of files has the true ones. */
const HEADER = 'diff --git a/file b/file\n--- a/file\n+++ b/file';

export interface Patch {
  hunks: HunkData[];
  tokens?: HunkTokens;
  isCut: boolean;
}

export type Line = Required<Pick<Place, 'line' | 'isRemoved'>>;

/** A file that became a link has two parts in a patch: its deletion, and its addition. */
export function parsePatch(text: string, isCut: boolean): Patch {
  const hunks = withVisibleControls(text.replaceAll('\r\n', '\n'))
    .split('\ndiff --git ')
    .flatMap((part) => {
      const start = part.indexOf('\n@@ ');
      return start < 0 ? [] : parseDiff(HEADER + part.slice(start)).flatMap((file) => file.hunks);
    });
  const isSmall = hunks.flatMap(({ changes }) => changes).length <= MOST_MARKED_LINES;
  const tokens = isSmall ? tokenize(hunks, { enhancers: [markEdits(hunks, { type: 'line' })] }) : undefined;
  return { hunks, tokens, isCut };
}

interface Props {
  patch: Patch;
  /** What stands under a line. */
  below: (line: Line) => ReactNode;
  onRemark?: (line: Line) => void;
}

export function Hunks({ patch: { hunks, tokens }, below, onRemark }: Props): ReactNode {
  const changes = hunks.flatMap((hunk) => hunk.changes);
  const widgets = Object.fromEntries(changes.map((change) => [getChangeKey(change), below(lineOf(change))]));
  return (
    <Diff
      viewType="unified"
      diffType="modify"
      {...{ hunks, tokens, widgets }}
      renderGutter={onRemark && remarkButton}
      gutterEvents={{ onClick: ({ change }) => change && onRemark?.(lineOf(change)) }}
    >
      {() =>
        hunks.flatMap((hunk) => [
          <Decoration key={`at ${hunk.content}`}>{hunk.content}</Decoration>,
          <Hunk key={hunk.content} hunk={hunk} />,
        ])
      }
    </Diff>
  );
}

/** The gutter takes the click. The button brings it within the keyboard's reach. */
function remarkButton({ change, side, renderDefault }: GutterOptions): ReactNode {
  const { line, isRemoved } = lineOf(change);
  if (isRemoved !== (side === 'old')) return renderDefault();
  return <button aria-label={`Remark on ${isRemoved ? 'removed ' : ''}line ${line}`}>{line}</button>;
}

function lineOf(change: ChangeData): Line {
  const line = change.type === 'normal' ? change.newLineNumber : change.lineNumber;
  return { line, isRemoved: change.type === 'delete' };
}
