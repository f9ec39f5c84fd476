import { useState } from 'react';
import type { ReactNode } from 'react';
import { api } from '../connection/api.js';
import { useLive } from '../connection/live.js';
import { Ago } from '../parts/figures.js';
import { NEWEST } from '../parts/filters.js';
import { useChange } from '../parts/use-change.js';
import { QueryResult, Empty } from '../parts/page.js';
import { Tag } from '../parts/status.js';
import { Advice } from '../parts/text.js';

/** The latest messages to a role or a session, newest first. */
export function Conversation({ target, isOver = false }: { target: string; isOver?: boolean }): ReactNode {
  const messages = useLive(['messages', target], ({ messages }) => messages.list(target, NEWEST));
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
                    {readBy !== undefined && <Tag>read</Tag>}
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
      {!isOver && (
        <footer>
          <Compose noun="Message" send={(content) => api.messages.post(target, { content })} />
        </footer>
      )}
    </>
  );
}

export function Compose({
  noun,
  send,
}: {
  noun: 'Message' | 'Answer';
  send: (text: string) => Promise<unknown>;
}): ReactNode {
  const [content, setContent] = useState('');
  const { mutate, isPending } = useChange(async () => {
    await send(content);
    setContent('');
  });
  return (
    <form
      className="row compose"
      onSubmit={(event) => {
        event.preventDefault();
        if (!isPending) mutate();
      }}
    >
      <input
        aria-label={noun}
        placeholder={noun === 'Message' ? 'Write a message' : 'Write an answer'}
        required
        value={content}
        onChange={({ target: input }) => {
          setContent(input.value);
        }}
      />
      <button aria-disabled={isPending}>Send</button>
    </form>
  );
}
