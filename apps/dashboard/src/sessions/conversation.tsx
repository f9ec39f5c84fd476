import { useState } from 'react';
import type { ReactNode } from 'react';
import { api } from '../connection/api.js';
import { useLive } from '../connection/live.js';
import { useHasRights } from '../connection/rights.js';
import { Ago } from '../parts/figures.js';
import { NEWEST } from '../parts/filters.js';
import { useChange } from '../parts/use-change.js';
import { Callout, QueryResult, Empty } from '../parts/page.js';
import { Tag } from '../parts/status.js';
import { Advice } from '../parts/text.js';

export function Conversation({ target, isOver = false }: { target: string; isOver?: boolean }): ReactNode {
  const messages = useLive(['messages', target], ({ messages }) => messages.list(target, NEWEST));
  const mayPost = useHasRights('work');
  return (
    <>
      <QueryResult query={messages}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty>No messages.</Empty>
          ) : (
            <ul className="items conversation" tabIndex={0} aria-label="Messages">
              {items.map(({ messageId, from, content, postedAt, readBy }) => (
                <li key={messageId}>
                  <div className="row">
                    <strong>{from ?? 'someone'}</strong>
                    <Ago time={postedAt} />
                    {target !== 'control' && <Tag>{readBy === undefined ? 'not delivered yet' : 'read'}</Tag>}
                  </div>
                  <p>
                    <Advice>{content}</Advice>
                  </p>
                </li>
              ))}
            </ul>
          )
        }
      </QueryResult>
      {mayPost && <Compose target={target} isOver={isOver} />}
    </>
  );
}

/** What is typed stays until it has been sent, even if the session ends meanwhile. */
function Compose({ target, isOver }: { target: string; isOver: boolean }): ReactNode {
  const [content, setContent] = useState('');
  const { mutate, isPending } = useChange(async (sent: string) => {
    await api.messages.post(target, { content: sent });
    setContent((typed) => (typed === sent ? '' : typed));
  });
  if (isOver && content === '') return null;
  return (
    <footer className="stack">
      {isOver && (
        <div role="alert">
          <Callout tone="warn">The session has ended, so this was not sent.</Callout>
        </div>
      )}
      <form
        className="row compose"
        onSubmit={(event) => {
          event.preventDefault();
          if (!isPending) mutate(content);
        }}
      >
        <input
          aria-label="Message"
          placeholder="Write a message"
          value={content}
          onChange={({ target: input }) => {
            setContent(input.value);
          }}
        />
        <button disabled={isOver || content.trim() === ''} aria-disabled={isPending}>
          Send
        </button>
      </form>
    </footer>
  );
}
