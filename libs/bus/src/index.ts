export { Bus, NoAnswer } from './bus.js';
export type { Signal, Stop } from './bus.js';
export { DispatcherClient } from './dispatcher-client.js';
export { openBus } from './open.js';
export { BusClient, BusServer, QueuePattern } from './transport.js';
export type { EventContext, QueueContext } from './transport.js';
