import type { JsonObject, Outcome } from '#contracts';
import type { Log } from '#engine/service';
import type { CommandOptions } from '#sdk/call';
import type { HttpClient } from '#sdk/http-client';
import type { Secrets } from '#sdk/secrets';
import type { Renderer } from '#templates';
import type { Workspace } from '#workspace';

export interface Attempt {
  /** The same for every attempt at one action. */
  key: string;
  /** Counted from 1. */
  number: number;
  /** Earlier attempts that ended for another reason than a lost worker. */
  failures: number;
  event: JsonObject;
  variables: JsonObject;
  /** Aborts on a timeout, a cancellation or a shutdown, and when a newer attempt has taken over. */
  signal: AbortSignal;
  workspace: Workspace;
  secrets: Secrets;
  log: Log;
  env: Record<string, string>;
  /**
   * Calls the API under the attempt's token, again and again while it is unavailable. Given `once`,
   * a command takes effect one time however many calls and attempts there are.
   */
  api<Answer>(
    call: (hookline: HttpClient, once: CommandOptions) => Promise<Answer>,
    until?: AbortSignal,
  ): Promise<Answer>;
}

/** What it takes to start a program. */
export type ProcessOwner = Pick<Attempt, 'signal' | 'workspace' | 'secrets' | 'env'>;

export interface Executor {
  /** The action type, which is also the name of its queue unless it names another. */
  type: string;
  queue?: string;
  /** The service that usually has the executor, if this is another. */
  service?: string;
  /** The action's input goes into the history, so it gets masks in place of secrets. */
  isRecorded: boolean;
  prepare?(fields: JsonObject, attempt: Attempt): Promise<void>;
  execute(fields: JsonObject, renderer: Renderer, attempt: Attempt): Promise<JsonObject>;
  /** Follows every attempt, however far it got, and must not throw. */
  finish?(attempt: Attempt): Promise<void>;
  close?(): Promise<void>;
}

export class ActionFailure extends Error {
  constructor(
    message: string,
    readonly output?: JsonObject,
    readonly advice: Pick<Outcome, 'permanent' | 'retryAfter' | 'postponed'> = {},
  ) {
    super(message);
  }
}

export interface Renderable<Fields, Input> {
  type: string;
  isRecorded: boolean;
  render(fields: Fields, renderer: Renderer): Input;
}

export function implement<Fields, Input>(
  definition: Renderable<Fields, Input>,
  run: (input: Input, attempt: Attempt) => Promise<JsonObject>,
): Executor {
  return {
    type: definition.type,
    isRecorded: definition.isRecorded,
    // The fields were checked against this definition when their file was loaded.
    execute: (fields, renderer, attempt) => run(definition.render(fields as Fields, renderer), attempt),
  };
}
