import type { HooklineEvent } from './events.js';

/** What a named listener and the API say to each other. */

export const LISTENER_LEASE_MS = 6000;

export interface Pull {
  /** One running copy of the listener. Only the copy that holds its lease gets events. */
  holder: string;
  /** Event types, and patterns of them. */
  types: string[];
  /** Where a new listener starts. */
  from?: 'now' | 'beginning';
}

export interface Pulled {
  events: HooklineEvent[];
  /** They were sent before, so dealing with them does not move the listener's place. */
  replayed: boolean;
}

export interface Acknowledgement {
  holder: string;
  /** It has dealt with every new event up to this one. */
  position?: number;
  /** The replayed ones that it has dealt with. */
  replayed?: number[];
  parked?: { position: number; error: string };
  /** It is stopping, so another copy need not wait for its lease. */
  leaving?: boolean;
}

/** A part of the history. Times are RFC 3339. */
export interface Range {
  since?: string;
  until?: string;
  /** The first position. */
  from?: number;
  /** A type, or a pattern. */
  type?: string;
  subject?: string;
}
