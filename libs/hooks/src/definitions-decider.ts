import type { DefinitionFact, JsonObject } from '#contracts';
import { deciderOnHistory } from '#engine';
import type { ImportedHook } from './api/views.js';
import { Definitions } from './definitions.js';
import { Registry } from './registry.js';
import type { SaveResult } from './registry.js';

export type DefinitionsCommand =
  | { do: 'create'; entry: JsonObject }
  | { do: 'edit'; hook: string; patch: JsonObject; ifVersion?: number }
  | { do: 'remove'; hook: string; ifVersion?: number }
  | { do: 'import'; entries: unknown[] }
  | { do: 'accept-files' | 'pause' | 'resume' };

export type RegistryAnswer = { saved?: SaveResult; imported?: ImportedHook[] };

/** A pause is stored with the definitions, which every service that must obey it already follows. */
export const DEFINITIONS = deciderOnHistory<DefinitionsCommand, DefinitionFact, RegistryAnswer>(
  (history, command) => {
    const definitions = new Definitions(history);
    const registry = new Registry(definitions);
    const { facts } = registry;
    switch (command.do) {
      case 'create':
        return { facts, answer: { saved: registry.create(command.entry) } };
      case 'edit':
        return { facts, answer: { saved: registry.edit(command.hook, command.patch, command.ifVersion) } };
      case 'import':
        return { facts, answer: { imported: registry.import(command.entries) } };
      case 'remove':
        registry.remove(command.hook, command.ifVersion);
        return facts;
      case 'accept-files':
        return [{ type: 'hook:files-accepted', data: {} }];
      case 'pause':
        return definitions.isPaused ? [] : [{ type: 'hook:work-paused', data: {} }];
      case 'resume':
        return definitions.isPaused ? [{ type: 'hook:work-resumed', data: {} }] : [];
    }
  },
);
