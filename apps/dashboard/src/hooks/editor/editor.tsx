import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import type { ReactNode } from 'react';
import { useBeforeUnload, useBlocker, useNavigate, useParams } from 'react-router';
import type { HookSummary, JsonObject, SavedHook, Validation } from '#contracts';
import { api } from '../../connection/api.js';
import { useLive } from '../../connection/live.js';
import { Command } from '../../parts/command.js';
import { CloseButton, Dialog } from '../../parts/dialog.js';
import { to } from '../../parts/links.js';
import { QueryResult, Callout, Page, PageOf, Panel } from '../../parts/page.js';
import { Agents } from '../../sessions/agents.js';
import { asYaml } from '../as-yaml.js';
import { Backtest } from './backtest.js';
import { Tools, useVariables, Variables } from './reference.js';
import { Source } from './source.js';
import type { SourceHandle } from './source.js';
import './editor.css';

const TYPING_MS = 200;
const STARTER = asYaml({
  name: 'tell-on-submit',
  trigger: 'task:submit',
  actions: [{ type: 'post_message', target: 'orchestrator', content: 'Task {{taskId}} is in review' }],
});

export function EditorPage(): ReactNode {
  const { id } = useParams();
  return id === undefined ? <Editor /> : <EditorOf key={id} id={id} />;
}

function EditorOf({ id }: { id: string }): ReactNode {
  const query = useLive(['edited hook', id], ({ hooks }) => hooks.get(id), { restMs: 2000 });
  // A cached hook may be an older version, so the editor waits for a fresh one.
  return (
    <PageOf query={query} noun="Hook">
      {(hook) => query.isFetchedAfterMount && <Editor hook={hook} />}
    </PageOf>
  );
}

function Editor({ hook }: { hook?: HookSummary }): ReactNode {
  const [opened] = useState({ text: hook ? asYaml(hook.definition) : STARTER, version: hook?.version });
  const [text, setText] = useState(opened.text);
  const [tested, setTested] = useState<string>();
  const source = useRef<SourceHandle>(null);
  const navigate = useNavigate();

  const settled = useSettled(text);
  const check = useQuery({
    queryKey: ['validation', settled],
    queryFn: () => api.hooks.validate(settled),
    placeholderData: keepPreviousData,
    retry: true,
    retryDelay: 1000,
  });
  const current = settled === text && !check.isPlaceholderData ? check.data : undefined;
  const isSound =
    current?.entries.length === 1 && current.diagnostics.every(({ severity }) => severity === 'warning');
  const variables = useVariables(check.data?.triggers);

  const save = async (): Promise<void> => {
    const { id } = await saved(current?.entries[0] as JsonObject, hook);
    await navigate(to.hook(id), { state: 'saved' });
  };
  return (
    <Page
      title={hook ? `Edit ${hook.name}` : 'New hook'}
      within={['Hooks', '/hooks']}
      actions={
        <>
          <button
            disabled={!isSound}
            onClick={() => {
              setTested(text);
            }}
          >
            Backtest
          </button>
          {hook?.file === undefined ? (
            <Command
              look="primary"
              disabled={!isSound}
              question={{
                title: 'What this would have changed',
                body: <Backtest content={text} hook={hook?.id} />,
              }}
              run={save}
              done="Saved the hook. It is in force."
            >
              Save
            </Command>
          ) : (
            <Command
              look="primary"
              run={() => navigator.clipboard.writeText(text)}
              done={`Copied. Paste it into ${hook.file}.`}
            >
              Copy
            </Command>
          )}
        </>
      }
    >
      {hook?.file !== undefined && (
        <Callout tone="muted">
          This hook is kept in {hook.file}. Check and backtest an edit here, then make it there.
        </Callout>
      )}
      {hook?.version !== opened.version && (
        <Callout tone="warn">
          The hook has been changed since you opened it. Saving replaces that change.
        </Callout>
      )}
      <div className="columns with-side">
        <div className="stack">
          <Panel title="Definition">
            <Source
              ref={source}
              initial={opened.text}
              diagnostics={current?.diagnostics}
              variables={variables.data?.map(({ name }) => name) ?? []}
              onChange={setText}
            />
            <footer>
              <div role="status">
                <QueryResult query={check}>{(validation) => <Problems {...validation} />}</QueryResult>
              </div>
            </footer>
          </Panel>
          {tested === text && (
            <Panel title="Backtest">
              <Backtest content={text} hook={hook?.id} />
            </Panel>
          )}
        </div>
        <div className="stack">
          <Panel title="Variables">
            <Variables query={variables} onPick={(name) => source.current?.insert(`{{${name}}}`)} />
          </Panel>
          <Panel title="Agents">
            <div className="reference" tabIndex={0}>
              <Agents />
            </div>
          </Panel>
          <Tools />
        </div>
      </div>
      {text !== opened.text && <Unsaved />}
    </Page>
  );
}

/** The text, once typing has paused. */
function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(setSettled, TYPING_MS, text);
    return () => {
      clearTimeout(timer);
    };
  }, [text]);
  return settled;
}

function saved(definition: JsonObject, old?: HookSummary): Promise<SavedHook> {
  if (!old) return api.hooks.create(definition);
  const removed = Object.keys(old.definition).flatMap((key) => (key === 'id' ? [] : [[key, null] as const]));
  return api.hooks.edit(old.id, { ...Object.fromEntries(removed), ...definition });
}

function Problems({ diagnostics, entries }: Validation): ReactNode {
  if (diagnostics.length === 0)
    return entries.length === 1 ? (
      <p className="good">No problems.</p>
    ) : (
      <p className="bad">Write one hook here. Import takes a file of several.</p>
    );
  return (
    <ul>
      {diagnostics.map(({ severity, line, message }, index) => (
        <li key={index} className={severity === 'error' ? 'bad' : 'warn'}>
          Line {line}: {message}
        </li>
      ))}
    </ul>
  );
}

function Unsaved(): ReactNode {
  const blocker = useBlocker(({ nextLocation }) => nextLocation.state !== 'saved');
  useBeforeUnload((event) => {
    event.preventDefault();
  });
  return (
    blocker.state === 'blocked' && (
      <Dialog title="Leave without saving?" onClose={blocker.reset}>
        <footer className="row">
          <CloseButton>Keep editing</CloseButton>
          <button className="danger" onClick={blocker.proceed}>
            Leave
          </button>
        </footer>
      </Dialog>
    )
  );
}
