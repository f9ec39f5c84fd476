import type { HooklineEvent } from './events.js';

export const LISTENER_LEASE_MS = 6000;

export interface Pull {
  /** One running copy of the listener. Only the copy that holds its lease gets events. */
  holder: string;
  types: string[];
  from?: 'now' | 'beginning';
}

export interface Pulled {
  events: HooklineEvent[];
  /** The events were sent before, so handling them does not move the listener's checkpoint. */
  replayed: boolean;
}

export interface Acknowledgement {
  holder: string;
  /** The listener has handled every new event up to this position. */
  position?: number;
  replayed?: number[];
  parked?: { position: number; error: string };
  /** The copy is stopping, so another need not wait for its lease. */
  leaving?: boolean;
}

/** Times are RFC 3339. */
export interface Range {
  since?: string;
  until?: string;
  from?: number;
  type?: string;
  subject?: string;
}
