import { closeBrackets, closeBracketsKeymap, insertCompletionText } from '@codemirror/autocomplete';
import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { yamlLanguage } from '@codemirror/lang-yaml';
import { keymap } from '@codemirror/view';
import type { EditorView } from '@codemirror/view';
import { isMap, isNode, isScalar, parseDocument, visit } from 'yaml';
import { BUILT_IN_SPELLINGS, MANUAL, SCHEDULE_DUE } from '#contracts';

export const TRIGGERS = [...new Set(BUILT_IN_SPELLINGS.values()), MANUAL];

const A_SCHEDULE = "schedule: '0 2 * * *'";

export const CLOSE_BRACES = [
  closeBrackets(),
  yamlLanguage.data.of({ closeBrackets: { brackets: ['{'], before: `}],'"` } }),
  keymap.of(closeBracketsKeymap),
];

export function completions(context: CompletionContext, variables: string[]): CompletionResult | null {
  const variable = context.matchBefore(/(?<=\{\{ *)[\w.]*/);
  if (variable)
    return { from: variable.from, options: variables.map((label) => ({ label, apply: closing })) };
  const trigger = context.matchBefore(/(?<=^trigger: +(\[([^\]]*, *)?)?)[\w:-]*/);
  return (
    trigger && {
      from: trigger.from,
      options: TRIGGERS.map((label) => ({ label, apply: label === SCHEDULE_DUE ? asSchedule : undefined })),
    }
  );
}

function asSchedule(view: EditorView): void {
  setTrigger(view, SCHEDULE_DUE);
}

function closing(view: EditorView, { label }: Completion, from: number, to: number): void {
  const [braces = ''] = /^ *\}\}/.exec(view.state.sliceDoc(to, view.state.doc.lineAt(to).to)) ?? [];
  view.dispatch(insertCompletionText(view.state, label + (braces || '}}'), from, to + braces.length));
}

export function isAtKey({ state }: EditorView): boolean {
  const { from } = state.selection.main;
  let found = false;
  visit(parseDocument(state.doc.toString()), {
    Pair: (_, { key }) => {
      const [start, end] = (isNode(key) && key.range) || [Infinity, 0];
      const before = state.sliceDoc(Math.min(from, start), start);
      if (from <= end && /^[ {-]*$/.test(before)) found = true;
    },
  });
  return found;
}

/** A hook has a trigger or a schedule, so either takes the place of the other. */
export function setTrigger(view: EditorView, type: string): void {
  const { contents } = parseDocument(view.state.doc.toString());
  const rangeOf = (
    mapping: unknown,
    name: string,
  ): { from: number; to: number; value: unknown } | undefined => {
    const pair = isMap(mapping) && mapping.items.find(({ key }) => isScalar(key) && key.value === name);
    if (!pair || !isNode(pair.key) || !isNode(pair.value)) return undefined;
    const from = pair.key.range?.[0] ?? 0;
    return {
      from,
      to: from + view.state.sliceDoc(from, pair.value.range?.[1]).trimEnd().length,
      value: pair.value,
    };
  };
  const [trigger, schedule] = [rangeOf(contents, 'trigger'), rangeOf(contents, 'schedule')];
  if (type === SCHEDULE_DUE && schedule) return;
  // In `trigger: { type, conditions }`, only the type is replaced.
  const inner = type === SCHEDULE_DUE ? undefined : rangeOf(trigger?.value, 'type');
  const insert = type === SCHEDULE_DUE ? A_SCHEDULE : `${inner ? 'type' : 'trigger'}: ${type}`;
  const range = inner ?? trigger ?? schedule;
  view.dispatch({
    changes: range ? { from: range.from, to: range.to, insert } : { from: 0, insert: `${insert}\n` },
  });
}
