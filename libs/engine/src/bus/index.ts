export { Bus, NoAnswer, RELAY_HEALTH, workSignal } from './bus.js';
export type { NatsOptions, RelayHealth, Signal, Signals, Stop } from './bus.js';
export { DispatcherClient } from './dispatcher-client.js';
export { openBus } from './open.js';
export { BusClient, BusServer } from './transport.js';
export type { Publication } from './bus.js';
