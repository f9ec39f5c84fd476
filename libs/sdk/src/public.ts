import { currentUser } from '#workspace';
import type { Hookline } from './client.js';
import { connect as find } from './connect.js';
import type { ConnectOptions } from './connect.js';

/** What `import … from 'hookline'` gives. All of it keeps working in later releases, so add to it with care. */
export { HooklineError } from '#contracts';
export type { Backtest, Trace, Why } from '../../history/src/api/views.js';
export type { Chain, ChainDetail, Task, WaitingFor } from '../../tasks/src/api/views.js';
export type { LandingTask, TaskDiff } from '../../landing/src/api/views.js';
export type { Status, TaskDetail } from '../../attention/src/api/views.js';
export type { ErrorCode, HooklineEvent, Json, JsonObject } from '#contracts';
export type { Execution, Listener, Page, Receipt } from '../../engine/src/api/views.js';
export type { HookSummary } from '../../hooks/src/api/views.js';
export type { Workflow, WorkflowDetail } from '../../workflows/src/api/views.js';
export type { Message, Question, Session } from '../../sessions/src/api/views.js';
export type { NamedToken } from '../../access/src/api/views.js';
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
