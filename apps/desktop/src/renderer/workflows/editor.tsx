import type { WorkflowProblem } from '@chaperone/core';
import { yaml } from '@codemirror/lang-yaml';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { tags } from '@lezer/highlight';
import { basicSetup, EditorView } from 'codemirror';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';

interface EditorProps {
  text: string;
  problems: WorkflowProblem[];
  onChange: (text: string) => void;
}

const LOOK = [
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: 'var(--accent)' },
      { tag: tags.string, color: 'var(--warning)' },
      { tag: [tags.comment, tags.punctuation], color: 'var(--text-quiet)' },
    ]),
  ),
  EditorView.theme({
    '&': { height: '100%' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'inherit', lineHeight: 'inherit' },
    '.cm-cursor': { borderLeftColor: 'var(--text)' },
    '.cm-gutters, .cm-tooltip, .cm-panels': {
      background: 'var(--surface-sunken)',
      color: 'var(--text-quiet)',
      borderColor: 'var(--line)',
    },
    '.cm-activeLine, .cm-activeLineGutter': { background: 'none' },
    '.cm-selectionBackground': { background: 'var(--accent-soft) !important' },
  }),
];

/** From a problem's place to the end of its line. */
function rangeOf(
  { state: { doc } }: EditorView,
  { line, column }: WorkflowProblem,
): { from: number; to: number } {
  const { from, to } = doc.line(Math.min(line, doc.lines));
  return { from: Math.min(from + column - 1, to), to };
}

/** The YAML, with its mistakes underlined. Each one's message leads to it. */
export function Editor({ text, problems, onChange }: EditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const tell = useEffectEvent((typed: string) => typed !== text && onChange(typed));

  useEffect(() => {
    // In a shadow root the editor adopts its styles, and needs no inline ones, which the window forbids.
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: 'open' });
    const view = new EditorView({
      parent: root,
      root,
      extensions: [
        basicSetup,
        yaml(),
        lintGutter(),
        LOOK,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': 'Workflow file', tabindex: '0' }),
        EditorView.updateListener.of(
          ({ docChanged, state }) => docChanged && tell(state.doc.toString()),
        ),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);
  useEffect(() => {
    const view = editor.current;
    if (view && view.state.doc.toString() !== text)
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  }, [text]);
  useEffect(() => {
    const view = editor.current;
    if (!view) return;
    const marks = problems.map((each) => ({
      ...rangeOf(view, each),
      severity: 'error' as const,
      message: each.message,
    }));
    view.dispatch(setDiagnostics(view.state, marks));
  }, [problems]);

  function goTo(problem: WorkflowProblem): void {
    const view = editor.current;
    view?.dispatch({ selection: { anchor: rangeOf(view, problem).from }, scrollIntoView: true });
    view?.focus();
  }

  return (
    <>
      <div className="editor" ref={host} />
      <div className="editor-problems" role="status">
        {problems.map((problem, at) => (
          <button key={at} className="notice" data-tone="danger" onClick={() => goTo(problem)}>
            <strong className="toned">Line {problem.line}</strong> {problem.message}
          </button>
        ))}
      </div>
    </>
  );
}
