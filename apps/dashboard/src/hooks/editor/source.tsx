import { autocompletion } from '@codemirror/autocomplete';
import type { CompletionSource } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { useEffect, useEffectEvent, useImperativeHandle, useRef } from 'react';
import type { ReactNode, Ref } from 'react';
import type { Validation } from '#contracts';

const wavy = (colour: string): Record<string, string> => ({
  backgroundImage: 'none',
  textDecoration: `underline wavy var(${colour})`,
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
  insert(text: string): void;
}

interface SourceProps {
  initial: string;
  /** The errors and warnings for the current text. */
  diagnostics?: Validation['diagnostics'];
  /** Offered after `{{`. */
  variables: string[];
  onChange: (text: string) => void;
  ref: Ref<SourceHandle>;
}

/** CodeMirror runs in a shadow root, where it needs no inline `<style>`, which the content security policy forbids. */
export function Source({ initial, diagnostics, variables, onChange, ref }: SourceProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const complete = useEffectEvent<CompletionSource>((context) => {
    const typed = context.matchBefore(/(?<=\{\{ *)[\w.]*/);
    return typed && { from: typed.from, options: variables.map((label) => ({ label })) };
  });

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
          lineNumbers(),
          history(),
          EditorView.lineWrapping,
          keymap.of([...defaultKeymap, ...historyKeymap]),
        ],
        autocompletion({ override: [(context) => complete(context)], icons: false, maxRenderedOptions: 10 }),
        EditorView.contentAttributes.of({ 'aria-label': 'The hook, as YAML' }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) changed(state.doc.toString());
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
    insert: (text) => {
      view.current?.dispatch(view.current.state.replaceSelection(text));
      view.current?.focus();
    },
  }));

  return <div className="source" ref={host} />;
}
