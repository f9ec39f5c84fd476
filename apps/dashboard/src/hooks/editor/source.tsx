import { autocompletion } from '@codemirror/autocomplete';
import type { CompletionSource } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { useEffect, useEffectEvent, useImperativeHandle, useRef, useState } from 'react';
import type { ReactNode, Ref } from 'react';
import type { Validation } from '#hooks/api';
import { CLOSE_BRACES, completions, isAtKey, setTrigger } from './typing.js';

const wavy = (colour: string): Record<string, string> => ({
  backgroundImage: 'none',
  textDecoration: `underline wavy var(${colour})`,
});

/** Left to itself, Chromium keeps the look of the replaced text in an inline style, which breaks the security policy. */
const TYPE_OVER_SELECTION = EditorView.domEventHandlers({
  beforeinput: ({ inputType, data }, view) => {
    if (inputType !== 'insertText' || data === null || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
    return true;
  },
});

const LOOK = [
  EditorView.theme({
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { font: '12.5px/1.6 var(--mono)', minHeight: '320px' },
    '.cm-content': { padding: '10px 0', caretColor: 'var(--text)' },
    '.cm-gutters': { padding: '0 6px 0 10px', border: 'none', background: 'none', color: 'var(--muted)' },
    '.cm-tooltip': { border: '1px solid var(--edge)', background: 'var(--surface)' },
    '.cm-tooltip.cm-tooltip-autocomplete > ul': { maxHeight: 'none' },
    '.cm-lintRange-error': wavy('--bad'),
    '.cm-lintRange-warning': wavy('--warn'),
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: 'var(--accent)' },
      { tag: tags.string, color: 'var(--good)' },
      { tag: [tags.comment, tags.punctuation], color: 'var(--muted)' },
    ]),
  ),
];

export interface SourceHandle {
  insertVariable(name: string): void;
  setTrigger(type: string): void;
}

interface SourceProps {
  initial: string;
  diagnostics?: Validation['diagnostics'];
  variables: string[];
  onChange: (text: string) => void;
  ref: Ref<SourceHandle>;
}

/** CodeMirror runs in a shadow root, where it needs no inline `<style>`, which the content security policy forbids. */
export function Source({ initial, diagnostics, variables, onChange, ref }: SourceProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const [needsCursor, setNeedsCursor] = useState(false);
  const changed = useEffectEvent(onChange);
  const complete = useEffectEvent<CompletionSource>((context) => completions(context, variables));

  useEffect(() => {
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: 'open' });
    const editor = (view.current = new EditorView({
      root,
      parent: root,
      doc: initial,
      extensions: [
        [
          LOOK,
          yaml(),
          CLOSE_BRACES,
          TYPE_OVER_SELECTION,
          lineNumbers(),
          history(),
          EditorView.lineWrapping,
          keymap.of([...defaultKeymap, ...historyKeymap]),
        ],
        // Nothing is chosen at first, so that Enter after a trigger of one's own starts a new line.
        autocompletion({
          override: [(context) => complete(context)],
          selectOnOpen: false,
          icons: false,
          maxRenderedOptions: 10,
        }),
        EditorView.contentAttributes.of({ 'aria-label': 'The hook, as YAML' }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (!docChanged) return;
          changed(state.doc.toString());
          setNeedsCursor(false);
        }),
      ],
    }));
    return () => {
      editor.destroy();
    };
  }, [initial]);

  useEffect(() => {
    if (!view.current || !diagnostics) return;
    const { state } = view.current;
    const marks = diagnostics.map(({ line, column, severity, message }) => {
      const { from, to } = state.doc.line(Math.min(line, state.doc.lines));
      return { from: Math.min(from + column - 1, to), to, severity, message };
    });
    view.current.dispatch(setDiagnostics(state, marks));
  }, [diagnostics]);

  useImperativeHandle(ref, () => ({
    insertVariable: (name) => {
      if (!view.current) return;
      if (isAtKey(view.current)) setNeedsCursor(true);
      else view.current.dispatch(view.current.state.replaceSelection(`{{${name}}}`));
      view.current.focus();
    },
    setTrigger: (type) => {
      if (view.current) setTrigger(view.current, type);
    },
  }));

  return (
    <>
      <div className="source" ref={host} />
      {needsCursor && (
        <footer className="warn" role="alert">
          First put the cursor in the value where the variable should go.
        </footer>
      )}
    </>
  );
}
