import { useState } from 'react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { TemplateSummary } from '#workflows/api';
import { api } from '../connection/api.js';
import { useLive } from '../connection/live.js';
import { Command, Field } from '../parts/command.js';
import type { FormValues } from '../parts/command.js';
import { to } from '../parts/links.js';

/** The prefix of the fields for a template's variables, whose names could clash with the form's own. */
const VARIABLE = 'variable:';

export function StartWorkflowButton(): ReactNode {
  const navigate = useNavigate();
  const templates = useLive(['templates'], ({ workflows }) => workflows.templates(), { restMs: 5000 }).data
    ?.items;
  if (templates?.length === 0)
    return <span className="muted">There is no template in .hookline/workflows/</span>;

  const start = async ({ template = '', input, requestId, ...own }: FormValues): Promise<string> => {
    const variables = Object.fromEntries(
      Object.entries(own).map(([name, value]) => [name.slice(VARIABLE.length), value]),
    );
    const { id } = await api.workflows.start({ template, input, requestId, variables });
    await navigate(to.workflow(id));
    return id;
  };
  return (
    templates && (
      <Command
        needs="work"
        question={{ title: 'Start a workflow', body: <TemplateFields templates={templates} /> }}
        run={start}
        done={(id) => `Started workflow ${id}.`}
      >
        Start workflow
      </Command>
    )
  );
}

function TemplateFields({ templates }: { templates: TemplateSummary[] }): ReactNode {
  const [chosen, choose] = useState(templates[0]?.name);
  const {
    description,
    stages = [],
    variables = [],
    needs = [],
  } = templates.find(({ name }) => name === chosen) ?? {};
  return (
    <>
      <Field label="Template">
        <select
          name="template"
          value={chosen}
          onChange={({ target }) => {
            choose(target.value);
          }}
        >
          {templates.map(({ name, displayName = name }) => (
            <option key={name} value={name}>
              {displayName}
            </option>
          ))}
        </select>
      </Field>
      <p className="muted">
        {description} {stages.join(' → ')}
      </p>
      <Field label="What is wanted">
        <textarea name="input" rows={4} required={needs.includes('input')} />
      </Field>
      <Field label="Request id, such as a ticket's">
        <input name="requestId" required={needs.includes('requestId')} />
      </Field>
      {variables.map((name) => (
        <Field key={name} label={name}>
          <input name={VARIABLE + name} required={needs.includes(name)} />
        </Field>
      ))}
    </>
  );
}
