import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { TASK_EVENTS } from '#contracts';
import type { TaskDetail, TaskVerb } from '#contracts';
import { Command, REASON } from '../parts/command.js';
import { to } from '../parts/links.js';
import { Callout, Panel } from '../parts/page.js';
import { withoutEmpty, Fields } from '../parts/text.js';

/** What the pages of a task and of a chain share. */

interface TransitionProps {
  verb: TaskVerb;
  /** Such as "task login/001". */
  of: string;
  run: (reason?: string) => Promise<unknown>;
}

export function Transition({ verb, of, run }: TransitionProps): ReactNode {
  const label = verb.charAt(0).toUpperCase() + verb.slice(1);
  const needsReason = ['reject', 'block', 'reopen', 'cancel'].includes(verb);
  return (
    <Command
      look={needsReason || verb === 'retry' ? undefined : 'primary'}
      question={needsReason ? { title: `${label} ${of}`, body: REASON } : undefined}
      run={({ reason }) => run(reason)}
      done={`The ${of} is ${TASK_EVENTS[verb].slice('task:'.length)}.`}
    >
      {label}
    </Command>
  );
}

export function RunningGuards({ guarding }: Pick<TaskDetail, 'guarding'>): ReactNode {
  return (
    guarding && (
      <Callout tone="busy">
        <p>
          Its {guarding.verb} waits for <Link to={to.event(guarding.eventId)}>its guards</Link>.
        </p>
      </Callout>
    )
  );
}

export function MetadataAndHooks({ metadata, hooks }: Pick<TaskDetail, 'metadata' | 'hooks'>): ReactNode {
  return Object.entries({ Metadata: metadata, 'Its own hooks': hooks }).map(
    ([title, fields]) =>
      Object.keys(withoutEmpty(fields)).length > 0 && (
        <Panel key={title} title={title}>
          <div className="padded">
            <Fields of={fields} />
          </div>
        </Panel>
      ),
  );
}
