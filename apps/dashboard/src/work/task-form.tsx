import { useState } from 'react';
import type { InputHTMLAttributes, ReactNode } from 'react';
import type { TaskDetail } from '#attention/api';
import { parseTaskName, taskSubject } from '#contracts';
import { api } from '../connection/api.js';
import { Command, Field } from '../parts/command.js';
import type { FormValues } from '../parts/command.js';
import { OtherChange } from '../parts/other-change.js';

export function AddTaskButton({ chainId }: { chainId?: string }): ReactNode {
  const body = (
    <>
      <div className="pair">
        <Field label="Id">
          <input name="id" placeholder="From the title" />
        </Field>
        <Field label="Chain, if any">
          <input name="chainId" defaultValue={chainId} />
        </Field>
      </div>
      <TaskFields />
      <label className="check">
        <input type="checkbox" name="backlog" />
        Keep it in the backlog, where it does not start
      </label>
    </>
  );
  return (
    <Command
      needs="work"
      question={{ title: 'Add a task', body }}
      run={(form) =>
        api.tasks.add({
          ...{ ...nameIn(form), title: form.title, body: form.body },
          ...{ dependsOn: dependenciesIn(form), priority: Number(form.priority ?? 0) },
          testsFirst: form.testsFirst === undefined ? undefined : true,
          status: form.backlog ? 'backlog' : 'todo',
        })
      }
      done={(task) => `Added task ${taskSubject(task.id, task.chainId)}.`}
    >
      Add task
    </Command>
  );
}

export function EditTaskButton(task: TaskDetail): ReactNode {
  const subject = taskSubject(task.id, task.chainId);
  return (
    <Command
      needs="work"
      version={task.version}
      question={{ title: `Edit task ${subject}`, body: <TaskFields task={task} />, confirm: 'Save' }}
      run={(form, ifVersion) =>
        api.tasks.edit(subject, {
          title: form.title ?? task.id,
          // A form trims its fields, which is no edit.
          body: (form.body ?? '') === task.body.trim() ? undefined : (form.body ?? ''),
          dependsOn:
            (form.dependsOn ?? '') === textsOf(task).dependsOn ? undefined : (dependenciesIn(form) ?? []),
          priority: Number(form.priority ?? 0),
          testsFirst: form.testsFirst === undefined ? task.testsFirst && false : true,
          ifVersion,
        })
      }
      done={({ events }) => (events.length > 0 ? `Saved task ${subject}.` : 'Nothing was changed.')}
    >
      Edit
    </Command>
  );
}

type Texts = Record<'title' | 'body' | 'dependsOn' | 'priority', string>;

/** The task that one follows in its chain is shown as a dependency, so that adding another keeps it. */
function textsOf({
  title = '',
  body = '',
  follows,
  dependsOn = follows ? [follows] : [],
  priority,
}: Partial<TaskDetail> = {}): Texts {
  return { title, body, dependsOn: dependsOn.join(', '), priority: priority ? String(priority) : '' };
}

/** A field follows the task until it is typed in, so that Save does not undo someone else's change. */
function TaskFields({ task }: { task?: TaskDetail }): ReactNode {
  const current = textsOf(task);
  const [opened] = useState(current);
  const [typed, setTyped] = useState<Partial<Texts>>({});
  const field = (name: keyof Texts): InputHTMLAttributes<HTMLInputElement | HTMLTextAreaElement> => ({
    name,
    value: typed[name] ?? current[name],
    onChange: ({ target }) => {
      setTyped({ ...typed, [name]: target.value });
    },
  });
  return (
    <>
      {JSON.stringify(opened) !== JSON.stringify(current) && (
        <OtherChange noun="task" before={opened} after={current}>
          Save keeps that change, except in a field that you have typed in.
        </OtherChange>
      )}
      <Field label="Title">
        <input {...field('title')} />
      </Field>
      <Field label="Description, for its agent">
        <textarea {...field('body')} rows={6} />
      </Field>
      <div className="pair">
        <Field label="Depends on">
          <input {...field('dependsOn')} placeholder="login/001, login/002" />
        </Field>
        <Field label="Priority, higher first">
          <input {...field('priority')} type="number" placeholder="0" />
        </Field>
      </div>
      {!task && (
        <label className="check">
          <input type="checkbox" name="parallel" />
          Do not wait for the task before it in its chain
        </label>
      )}
      {(!task || task.chainId !== undefined) && (
        <label className="check">
          <input type="checkbox" name="testsFirst" defaultChecked={task?.testsFirst} />
          Tests first: they may fail until later tasks pass them
        </label>
      )}
    </>
  );
}

function nameIn({ id, chainId }: FormValues): { id?: string; chainId?: string } {
  const name = id === undefined ? undefined : parseTaskName(id);
  return { id: name?.taskId, chainId: name?.chainId ?? chainId };
}

function dependenciesIn({ dependsOn, parallel }: FormValues): string[] | undefined {
  return dependsOn?.match(/[^\s,]+/g) ?? (parallel ? [] : undefined);
}
