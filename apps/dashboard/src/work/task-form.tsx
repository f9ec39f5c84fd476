import type { ReactNode } from 'react';
import { taskSubject } from '#contracts';
import type { Task, TaskDetail } from '#contracts';
import { api } from '../connection/api.js';
import { Command, Field } from '../parts/command.js';
import type { FormValues } from '../parts/command.js';

export function AddTaskButton({ chainId }: { chainId?: string }): ReactNode {
  const body = (
    <>
      <div className="pair">
        <Field label="Id">
          <input name="id" required placeholder="001-form" />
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
      question={{ title: 'Add a task', body }}
      run={(form) =>
        api.tasks.add({
          ...{ id: form.id ?? '', chainId: form.chainId, title: form.title, body: form.body },
          ...{ dependsOn: dependenciesIn(form), priority: Number(form.priority ?? 0) },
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
      version={task.version}
      question={{ title: `Edit task ${subject}`, body: <TaskFields task={task} />, confirm: 'Save' }}
      run={(form, ifVersion) =>
        api.tasks.edit(subject, {
          title: form.title ?? task.id,
          // A form trims its fields, which is no edit.
          body: (form.body ?? '') === task.body.trim() ? undefined : (form.body ?? ''),
          dependsOn: dependenciesIn(form) ?? (task.dependsOn && []),
          priority: Number(form.priority ?? 0),
          ifVersion,
        })
      }
      done={({ events }) => (events.length > 0 ? `Saved task ${subject}.` : 'Nothing was changed.')}
    >
      Edit
    </Command>
  );
}

function TaskFields({ task }: { task?: Task }): ReactNode {
  return (
    <>
      <Field label="Title">
        <input name="title" defaultValue={task?.title} />
      </Field>
      <Field label="Description, for its agent">
        <textarea name="body" rows={6} defaultValue={task?.body} />
      </Field>
      <div className="pair">
        <Field label="Depends on">
          <input
            name="dependsOn"
            placeholder="login/001, login/002"
            defaultValue={task?.dependsOn?.join(', ')}
          />
        </Field>
        <Field label="Priority, higher first">
          <input name="priority" type="number" placeholder="0" defaultValue={task?.priority} />
        </Field>
      </div>
      {(!task || (task.chainId !== undefined && !task.dependsOn)) && (
        <label className="check">
          <input type="checkbox" name="parallel" />
          Do not wait for the task before it in its chain
        </label>
      )}
    </>
  );
}

function dependenciesIn({ dependsOn, parallel }: FormValues): string[] | undefined {
  return dependsOn?.match(/[^\s,]+/g) ?? (parallel ? [] : undefined);
}
