import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { api } from '../connection/api.js';
import { Command, Field } from '../parts/command.js';
import { to } from '../parts/links.js';

const FIELDS = (
  <>
    <Field label="What is wanted">
      <textarea name="request" rows={8} required />
    </Field>
    <Field label="A name for its chain, if you want to choose one">
      <input name="chainId" />
    </Field>
    <p className="muted">A planner writes the tasks. None starts until you have approved them.</p>
  </>
);

export function StartPlanButton(): ReactNode {
  const navigate = useNavigate();
  return (
    <Command
      needs="work"
      look="primary"
      question={{ title: 'Plan a request', body: FIELDS, confirm: 'Plan it' }}
      run={async ({ request = '', chainId }) => {
        const { id } = await api.workflows.plan({ request, chainId });
        await navigate(to.workflow(id));
      }}
      done="The planner is at work."
    >
      Plan a request
    </Command>
  );
}
