import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { parseJsonObject } from '#contracts';
import type { HookSummary } from '#hooks/api';
import { api } from '../connection/api.js';
import { useHasRights } from '../connection/rights.js';
import { Command, Field } from '../parts/command.js';
import { to } from '../parts/links.js';
import { Tag } from '../parts/status.js';
import { useChange } from '../parts/use-change.js';
import './hooks.css';

export function Switch({ id, name, enabled }: HookSummary): ReactNode {
  const { mutate } = useChange(() => api.hooks.edit(id, { enabled: !enabled }));
  if (!useHasRights('admin')) return <Tag>{enabled ? 'on' : 'off'}</Tag>;
  return (
    <button
      className="switch"
      role="switch"
      aria-checked={enabled}
      aria-label={`Enable ${name}`}
      onClick={() => {
        mutate();
      }}
    />
  );
}

export function RunButton({ id, name, enabled }: HookSummary): ReactNode {
  const navigate = useNavigate();
  const body = (
    <>
      <p className="muted">Its actions run for real, whatever its trigger and conditions.</p>
      <Field label="Data, as a JSON object">
        <textarea name="data" rows={3} placeholder='{ "taskId": "001" }' />
      </Field>
      <Field label="Subject">
        <input name="subject" />
      </Field>
      <Field label="Or a past event to run it with, by id or position">
        <input name="eventId" />
      </Field>
    </>
  );
  return (
    <Command
      needs="admin"
      disabled={!enabled}
      question={{ title: `Run ${name}`, body }}
      done={`Running ${name}.`}
      run={async ({ data: text = '{}', subject, eventId }) => {
        const data = parseJsonObject(text);
        if (!data) throw new Error('the data must be a JSON object, such as { "taskId": "001" }');
        const [request] = (await api.hooks.run(id, { data, subject, eventId })).events;
        if (request) await navigate(to.event(request.position));
      }}
    >
      Run
    </Command>
  );
}

export function DeleteButton({ id, name, version }: HookSummary): ReactNode {
  const navigate = useNavigate();
  return (
    <Command
      needs="admin"
      look="danger"
      question={{
        title: `Delete ${name}?`,
        body: <p>It stops running. Its executions and versions stay in the history.</p>,
      }}
      done={`Deleted ${name}.`}
      version={version}
      run={async (_, ifVersion) => {
        await api.hooks.delete(id, { ifVersion });
        await navigate('/hooks');
      }}
    >
      Delete
    </Command>
  );
}
