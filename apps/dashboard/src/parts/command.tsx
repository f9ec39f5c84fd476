import { useMutation } from '@tanstack/react-query';
import type { UseMutationResult } from '@tanstack/react-query';
import { useEffect, useId, useState } from 'react';
import type { ReactNode } from 'react';
import { useLocation } from 'react-router';
import { hasCode } from '#contracts';
import type { TokenLevel } from '#contracts';
import { Unreachable } from '../connection/api.js';
import { refreshNow } from '../connection/live.js';
import { useHasRights } from '../connection/rights.js';
import { Store, useStore } from '../connection/store.js';
import { onReconnect } from '../connection/stream.js';
import { CloseButton, Dialog } from './dialog.js';
import { notePress, useJustPressed, useShift } from './double-click.js';
import { showError, showNotice } from './notice.js';
import type { NoticeText } from './notice.js';
import { Callout, Message } from './page.js';
import './command.css';

export type FormValues = Partial<Record<string, string>>;

interface CommandProps<Answer = unknown> {
  children: string;
  /** `seenVersion` is the `version` that was on the screen when the button was pressed. */
  run: (answers: FormValues, seenVersion?: number) => Promise<Answer>;
  done: string | ((answer: Answer) => string | NoticeText);
  version?: number;
  /** The rights without which there is no button. A command from the server's `allowed` list need not name any. */
  needs?: TokenLevel;
  look?: 'primary' | 'danger';
  disabled?: boolean;
  /** A dialog to show first, for a command that needs input or cannot be undone. `confirm` labels its button. */
  question?: { title: string; body: ReactNode; confirm?: string };
}

interface OpenQuestion {
  buttonId: string;
  command: CommandProps;
  isWithdrawn?: boolean;
}

/** The dialog is kept apart from its button, so that what was typed stays when the page changes beneath it. */
const openQuestion = new Store<OpenQuestion | undefined>(undefined);

export function Command<Answer>(props: CommandProps<Answer>): ReactNode {
  const command = props as CommandProps;
  const { children: label, needs = 'read', look, disabled, question, version } = command;
  const hasRights = useHasRights(needs);
  const buttonId = useId();
  const { mutate, isPending } = useSending(command, showError);
  const shift = useShift();
  const isHeld = useJustPressed() || isPending || shift !== undefined;

  useEffect(() => {
    if (openQuestion.get()?.buttonId === buttonId) openQuestion.set({ buttonId, command });
    return () => {
      if (openQuestion.get()?.buttonId === buttonId)
        openQuestion.set({ buttonId, command, isWithdrawn: true });
    };
  }, [buttonId, command]);

  if (!hasRights) return null;
  return (
    <button
      className={look}
      disabled={disabled}
      aria-disabled={isHeld}
      aria-busy={isPending}
      onClick={() => {
        if (shift !== undefined) showNotice('warn', shift);
        if (isHeld) return;
        notePress();
        if (question) openQuestion.set({ buttonId, command });
        else mutate([{}, version]);
      }}
    >
      {label}
    </button>
  );
}

function useSending(
  { run, done }: CommandProps,
  onRefused: (error: Error) => void,
  onDone?: () => void,
): UseMutationResult<unknown, Error, Parameters<CommandProps['run']>> {
  return useMutation({
    mutationFn: (request) => run(...request),
    onSuccess: async (answer) => {
      onDone?.();
      const outcome = typeof done === 'string' ? done : done(answer);
      if (typeof outcome === 'string') showNotice('good', outcome);
      else showNotice(outcome.tone, outcome.text);
      await refreshNow();
    },
    onError: async (error) => {
      onRefused(error);
      await refreshNow();
    },
  });
}

export function CommandDialog(): ReactNode {
  const open = useStore(openQuestion);
  const { pathname } = useLocation();
  useEffect(
    () => () => {
      openQuestion.set(undefined);
    },
    [pathname],
  );
  return open && <QuestionForm key={open.buttonId} {...open} />;
}

function QuestionForm({ buttonId, command, isWithdrawn }: OpenQuestion): ReactNode {
  const { children: label, question, look = 'primary', version } = command;
  const close = (): void => {
    if (openQuestion.get()?.buttonId === buttonId) openQuestion.set(undefined);
  };
  const [versionAtOpening] = useState(version);
  const [isToldOfChange, setToldOfChange] = useState(false);
  const { mutate, isPending, error, reset } = useSending(
    command,
    (refusal) => {
      if (hasCode(refusal, 'conflict')) setToldOfChange(true);
      if (openQuestion.get()?.buttonId !== buttonId) showError(refusal);
    },
    close,
  );
  const isHeld = useJustPressed() || isPending;
  useEffect(() => (error instanceof Unreachable ? onReconnect(reset) : undefined), [error, reset]);

  return (
    <Dialog title={question?.title ?? label} onClose={close}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (isHeld) return;
          notePress();
          mutate([formValuesOf(event.currentTarget), isToldOfChange ? version : versionAtOpening]);
        }}
      >
        {question?.body}
        {error ? (
          <div role="alert">
            <Message tone="bad">{error.message}</Message>
          </div>
        ) : (
          isWithdrawn &&
          !isPending && (
            <div role="alert">
              <Callout tone="warn">
                This has changed since you opened it. What you typed is kept here.
              </Callout>
            </div>
          )
        )}
        <footer className="row">
          <CloseButton>Go back</CloseButton>
          <button className={look} disabled={command.disabled} aria-disabled={isHeld} aria-busy={isPending}>
            {question?.confirm ?? label}
          </button>
        </footer>
      </form>
    </Dialog>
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
