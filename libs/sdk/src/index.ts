export { Hookline } from './client.js';
export type { CommandOptions, EventQuery, ListQuery, NewEvent, NewMessage, NewSession } from './client.js';
export { connect } from './connect.js';
export { Unreachable } from './http.js';
export { Secrets } from './secrets.js';
export { collect } from './pages.js';
