import { currentUser } from '#workspace';
import type { Hookline } from './client.js';
import { connect as find } from './connect.js';
import type { ConnectOptions } from './connect.js';

/** What `import … from 'hookline'` gives. All of it keeps working in later releases, so add to it with care. */
export { HooklineError } from '#contracts';
export type { Backtest, Trace, Why } from '#history/api';
export type { Chain, ChainDetail, Task, WaitingFor } from '#tasks/api';
export type { LandingTask, TaskDiff } from '#landing/api';
export type { Status, TaskDetail } from '#attention/api';
export type { ErrorCode, HooklineEvent, Json, JsonObject } from '#contracts';
export type { Execution, Listener, Page, Receipt } from '#engine/api';
export type { HookSummary } from '#hooks/api';
export type { Workflow, WorkflowDetail } from '#workflows/api';
export type { Message, Question, Session } from '#sessions/api';
export type { NamedToken } from '#access/api';
export type { Hookline } from './client.js';
export type { CommandOptions } from './call.js';
export type { NewEvent } from './routes.js';
export type { ConnectOptions } from './connect.js';
export type { EventData, EventOf } from './event-types.js';
export type { HandleOptions, Handler, HandlerContext } from './handle.js';
export type { ListenOptions } from './listen.js';
export { collect } from './pages.js';
export type { Subscription } from './subscription.js';

/** Finds the server and its token: from the options, else the environment, else the workspace around this folder. */
export function connect(options?: ConnectOptions): Promise<Hookline> {
  return Promise.resolve().then(() => find({ ...options, user: options?.user ?? currentUser() }));
}
