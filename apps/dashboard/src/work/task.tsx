import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { taskSubject } from '#contracts';
import { allowedVerbs } from '#lifecycle';
import { api } from '../connection/api.js';
import { useLive } from '../connection/live.js';
import { LatestExecutions } from '../executions/execution-table.js';
import { exactTime } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { Callout, DetailList, Page, PageOf, Panel, TextPanel } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { plain } from '../parts/text.js';
import { RunningGuards, MetadataAndHooks, Transition } from './transition.js';

export function TaskPage(): ReactNode {
  const { '*': name = '' } = useParams();
  const query = useLive(['task', name], ({ tasks }) => tasks.get(name));
  return (
    <PageOf query={query} noun="Task">
      {(task) => {
        const { id, chainId, title, body, status, lastRejection, commitHash, waitingFor } = task;
        const subject = taskSubject(id, chainId);
        return (
          <Page
            title={title}
            within={['Work', '/work']}
            badge={<Status of={status} />}
            actions={allowedVerbs(status)
              .toReversed()
              .map((verb) => (
                <Transition
                  key={verb}
                  verb={verb}
                  of={`task ${subject}`}
                  run={(why) =>
                    api.tasks.transition(subject, verb, why, verb === 'approve' ? { commit: commitHash } : {})
                  }
                />
              ))}
          >
            <RunningGuards {...task} />
            {waitingFor && !task.guarding && (
              <Callout tone={waitingFor.needsPerson ? 'bad' : 'busy'}>{plain(waitingFor.text)}</Callout>
            )}
            <div className="columns with-side">
              <div className="stack">
                {body && <TextPanel title="Body">{body}</TextPanel>}
                <LatestExecutions of={{ subject }} />
              </div>
              <div className="stack">
                <Panel title="Details" aside={<Link to={to.events({ subject })}>Its events</Link>}>
                  <DetailList
                    of={{
                      Id: <code>{subject}</code>,
                      Chain: chainId && <Link to={to.chain(chainId)}>{chainId}</Link>,
                      File: task.file && <code>{task.file}</code>,
                      'Depends on': task.dependsOn?.join(', '),
                      Commit: commitHash && <code>{commitHash.slice(0, 8)}</code>,
                      Rejections: task.rejections || undefined,
                      'Last rejection': lastRejection && plain(lastRejection),
                      Created: exactTime(task.createdAt),
                      Updated: exactTime(task.updatedAt),
                    }}
                  />
                </Panel>
                <MetadataAndHooks {...task} />
              </div>
            </div>
          </Page>
        );
      }}
    </PageOf>
  );
}
