import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { refreshNow } from '../connection/live.js';
import { CloseButton, Dialog } from './dialog.js';
import { showNotice } from './notice.js';
import { Message } from './page.js';
import './command.css';

/** What was typed into a question's fields, by name. An empty field is left out. */
export type FormValues = Partial<Record<string, string>>;

interface CommandProps {
  children: string;
  run: (answers: FormValues) => Promise<unknown>;
  /** The message to show when the command has succeeded. */
  done: string;
  look?: 'primary' | 'danger';
  disabled?: boolean;
  /** A dialog to show first, for a command that needs input or cannot be undone. */
  question?: { title: string; body: ReactNode };
}

/** A button that changes something. A refusal leaves what was typed where it is. */
export function Command({ children: label, run, done, look, disabled, question }: CommandProps): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const { mutate, isPending, error, reset } = useMutation({
    mutationFn: run,
    onSuccess: async () => {
      setAsking(false);
      showNotice('good', done);
      await refreshNow();
    },
    onError: ({ message }) => {
      if (!isAsking) showNotice('bad', message);
    },
  });
  const start = (answers: FormValues): void => {
    if (!isPending) mutate(answers);
  };

  return (
    <>
      <button
        className={look}
        disabled={disabled}
        aria-disabled={isPending}
        onClick={() => {
          if (!question) start({});
          else if (!isPending) {
            reset();
            setAsking(true);
          }
        }}
      >
        {label}
      </button>
      {question && isAsking && (
        <Dialog
          title={question.title}
          onClose={() => {
            setAsking(false);
          }}
        >
          <form
            className="stack"
            onSubmit={(event) => {
              event.preventDefault();
              start(formValuesOf(event.currentTarget));
            }}
          >
            {question.body}
            {error && (
              <div role="alert">
                <Message tone="bad">{error.message}</Message>
              </div>
            )}
            <footer className="row">
              <CloseButton>Go back</CloseButton>
              <button className={look ?? 'primary'} aria-disabled={isPending}>
                {label}
              </button>
            </footer>
          </form>
        </Dialog>
      )}
    </>
  );
}

export function CancelButton({
  noun,
  effect,
  run,
}: {
  noun: string;
  effect: string;
  run: CommandProps['run'];
}): ReactNode {
  return (
    <Command
      look="danger"
      question={{ title: `Cancel this ${noun}?`, body: <p>{effect}</p> }}
      run={run}
      done={`Cancelling the ${noun}.`}
    >
      {`Cancel ${noun}`}
    </Command>
  );
}

export function formValuesOf(form: HTMLFormElement): FormValues {
  const given = [...new FormData(form)].map(([name, value]) => [name, (value as string).trim()] as const);
  return Object.fromEntries(given.filter(([, value]) => value !== ''));
}

export function Field({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <label className="field">
      {label}
      {children}
    </label>
  );
}

export const REASON = (
  <Field label="Reason">
    <textarea name="reason" rows={3} />
  </Field>
);
