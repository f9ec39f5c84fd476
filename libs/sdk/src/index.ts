export { Hookline } from './client.js';
export type { EventQuery, ListQuery, NewEvent, NewMessage, NewSession, ReplayRequest } from './routes.js';
export type { CommandOptions } from './call.js';
export { connect } from './connect.js';
export { Secrets } from './secrets.js';
export { collect } from './pages.js';
export type { ConnectOptions } from './connect.js';
export type { ListenOptions } from './listen.js';
export type { Subscription } from './subscription.js';
