import type { InitializeHook, LoadHook, ResolveHook } from 'node:module';

/** Node's module hooks for a handler's process. They serve the files in force at their usual URLs, whatever is on disk. */

let sources: Record<string, string | undefined> = {};

export const initialize: InitializeHook<Record<string, string>> = (byUrl) => {
  sources = byUrl;
};

export const resolve: ResolveHook = (specifier, context, next) => {
  const url = /^(\.|\/|file:)/.test(specifier) ? new URL(specifier, context.parentURL).href : '';
  return sources[url] === undefined ? next(specifier, context) : { url, shortCircuit: true };
};

export const load: LoadHook = (url, context, next) => {
  const source = sources[url];
  return source === undefined ? next(url, context) : { format: 'module', source, shortCircuit: true };
};
