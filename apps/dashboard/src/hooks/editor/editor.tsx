import { useMemo, useRef, useState } from 'react';
import type { ReactNode } from 'react';
import { Navigate, useNavigate, useParams } from 'react-router';
import type { HookDetail, SavedHook } from '#hooks/api';
import { useHasRights } from '../../connection/rights.js';
import { to } from '../../parts/links.js';
import { OtherChange } from '../../parts/other-change.js';
import { Callout, Page, PageOf, Panel } from '../../parts/page.js';
import { Agents } from '../../sessions/agents.js';
import { asYaml, writtenForm } from '../as-yaml.js';
import { FileErrors } from '../file-errors.js';
import { useHook } from '../use-hooks.js';
import { Backtest } from './backtest.js';
import { Problems, useCheck } from './check.js';
import './editor.css';
import { LinesInFile } from './lines-in-file.js';
import { Tools, Triggers, useVariables, Variables } from './reference.js';
import { CopyButton, SaveButton } from './save.js';
import { Source } from './source.js';
import type { SourceHandle } from './source.js';
import { Unsaved } from './unsaved.js';

const STARTER = asYaml({
  name: 'tell-on-submit',
  trigger: 'task:submit',
  actions: [{ type: 'post_message', target: 'control', content: 'Task {{taskId}} is in review' }],
});

export function EditorPage(): ReactNode {
  const { id } = useParams();
  if (!useHasRights('admin')) return <Navigate replace to={id === undefined ? '/hooks' : to.hook(id)} />;
  return id === undefined ? <Editor /> : <EditorOf key={id} id={id} />;
}

function EditorOf({ id }: { id: string }): ReactNode {
  const query = useHook(id);
  const [opened, setOpened] = useState<HookDetail>();
  // A cached hook may be an older version, so the editor waits for a fresh one.
  if (!opened && query.isFetchedAfterMount && query.data) setOpened(query.data);
  if (!opened && query.isFetchedAfterMount && query.data === null)
    return <Navigate replace to={to.hook(id)} />;
  // A name may pass to another hook while the editor is open.
  if (opened && opened.id !== id) return <Navigate replace to={`${to.hook(opened.id)}/edit`} />;
  return (
    <PageOf query={query} noun="Hook">
      {(hook) =>
        opened && (
          <Editor key={opened.version} opened={opened} hook={hook ?? undefined} onRestart={setOpened} />
        )
      }
    </PageOf>
  );
}

interface EditorProps {
  opened?: HookDetail;
  hook?: HookDetail;
  onRestart?: (from: HookDetail) => void;
}

function Editor({ opened, hook, onRestart }: EditorProps): ReactNode {
  const { fileText, index = 0 } = hook ?? {};
  const lines = useMemo(
    () => (fileText === undefined ? undefined : LinesInFile.find(fileText, index)),
    [fileText, index],
  );
  const [initial] = useState(lines?.text ?? (opened ? writtenForm(opened) : STARTER));
  const [text, setText] = useState(initial);
  const [tested, setTested] = useState<string>();
  /** The latest text that was saved or copied. */
  const kept = useRef(initial);
  const source = useRef<SourceHandle>(null);
  const navigate = useNavigate();

  const content = lines?.standalone(text) ?? text;
  const check = useCheck(content, hook?.id);
  const variables = useVariables(check.query.data?.triggers);
  const { entry, obstacle } = check;

  return (
    <Page
      title={opened ? `Edit ${opened.name}` : 'New hook'}
      within={['Hooks', '/hooks']}
      actions={
        <>
          <span className="muted">{obstacle}</span>
          <button
            disabled={!entry}
            onClick={() => {
              setTested(text);
            }}
          >
            Backtest
          </button>
          {hook?.file === undefined ? (
            <SaveButton
              {...{ text: content, entry, opened, hook }}
              onSaved={async ({ id }: SavedHook) => {
                kept.current = text;
                await navigate(to.hook(id));
              }}
            />
          ) : (
            <CopyButton {...{ text, entry, hook, lines }} onCopied={() => (kept.current = text)} />
          )}
        </>
      }
    >
      {hook?.file !== undefined && (
        <>
          <Callout tone="muted">
            This hook is kept in {hook.file}. Check and backtest an edit here, then copy it there.
          </Callout>
          <FileErrors file={hook.file} />
        </>
      )}
      {opened && !hook && (
        <Callout tone="warn">
          This hook has been deleted since you opened it. You can save your text as a new hook.
        </Callout>
      )}
      {opened && hook && hook.version !== opened.version && (
        <OtherChange noun="hook" before={opened.definition} after={hook.definition}>
          <button onClick={() => onRestart?.(hook)}>Drop my edit, and open version {hook.version}</button>
        </OtherChange>
      )}
      <div className="columns with-side">
        <div className="stack">
          <Panel title="Definition">
            <Source
              ref={source}
              initial={initial}
              diagnostics={check.diagnostics}
              variables={variables.data?.map(({ name }) => name) ?? []}
              onChange={setText}
            />
            <footer>
              <div role="status">
                <Problems query={check.query} />
              </div>
            </footer>
          </Panel>
          {tested === text && (
            <Panel title="Backtest">
              <Backtest content={content} hook={hook?.id} />
            </Panel>
          )}
        </div>
        <div className="stack">
          <Panel title="Variables">
            <Variables query={variables} onPick={(name) => source.current?.insertVariable(name)} />
          </Panel>
          <Panel title="Triggers">
            <Triggers onPick={(type) => source.current?.setTrigger(type)} />
          </Panel>
          <Panel title="Agents">
            <div className="reference" tabIndex={0}>
              <Agents />
            </div>
          </Panel>
          <Tools />
        </div>
      </div>
      <Unsaved isUnsaved={() => text !== initial && text !== kept.current} />
    </Page>
  );
}
