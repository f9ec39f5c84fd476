import type { FastifyReply } from 'fastify';
import type { z } from 'zod';
import type { ParameterOf } from '../api/definition.js';
import type { Caller } from './caller.js';

export type Input<Table, Name extends keyof Table & string> = { caller: Caller } & Record<
  ParameterOf<Name>,
  string
> &
  VerbOf<Table[Name]> &
  QueryOf<Table[Name]> &
  BodyOf<Table[Name]> &
  HeadersOf<Table[Name]> &
  ReplyOf<Table[Name]>;

export type Answer<Route> = Route extends { answer: infer Schema } ? z.output<Schema> : unknown;

/** A handler for each route of a table. One that is missing, or that departs from its definition, does not compile. */
export type Handlers<Table> = {
  [Name in keyof Table & string]: (
    input: Input<Table, Name>,
  ) => Answer<Table[Name]> | Promise<Answer<Table[Name]>>;
};

type VerbOf<Route> = Route extends { transitions: { verbs: readonly (infer Verb)[] } }
  ? { verb: Verb }
  : unknown;

type QueryOf<Route> = Route extends { query: new () => infer Query } ? { query: Query } : unknown;

type BodyOf<Route> = Route extends { body: infer Schema }
  ? { body: z.output<Schema> }
  : Route extends { uncheckedBody: object }
    ? { body: unknown }
    : unknown;

type HeadersOf<Route> = Route extends { headers: string[] }
  ? { headers: Partial<Record<string, string>> }
  : unknown;

type ReplyOf<Route> = Route extends { stream: object } ? { reply: FastifyReply } : unknown;
