import { z } from 'zod';
import { ACTIONS } from '#actions';
import { GATE_TYPES } from '#contracts';
import { common } from './action-entry.js';
import { config } from './config-file.js';
import { FOREIGN_HOOK_KEYS, FOREIGN_STAGE_FIELDS, nestedTrigger } from './converter.js';
import { hookEntry } from './hooks-file.js';
import { GATES, stageEntry, templateHead } from './template-file.js';
import { testCase } from './test-file.js';
import { KNOWN_TRIGGERS } from './triggers.js';

type Schema = z.core.JSONSchema.BaseSchema;

const ref = (name: string): Schema => ({ $ref: `#/definitions/${name}` });
const listOf = (items: Schema): Schema => ({ type: 'array', items });

export function jsonSchemas(): Record<string, Schema> {
  const action = oneOfTypes(
    [...ACTIONS.values()].map(({ type, fields }) => [type, withKeysOf(common, fields)]),
  );
  const actions = listOf(action);
  const trigger: Schema = { anyOf: [{ enum: KNOWN_TRIGGERS }, { type: 'string' }] };
  const gate = oneOfTypes(GATE_TYPES.map((type) => [type, jsonSchemaOf(GATES[type])]));
  const foreignHook = z.object(Object.fromEntries(FOREIGN_HOOK_KEYS.map((key) => [key, z.unknown()])));
  const $schema = 'http://json-schema.org/draft-07/schema#' as const;

  return {
    'config.json': { $schema, ...jsonSchemaOf(config), type: ['object', 'null'] as never },
    'hooks.json': {
      $schema,
      anyOf: [
        {
          type: 'object',
          properties: { hooks: listOf(ref('hook')) },
          patternProperties: { '^(x-|\\$schema$)': {} },
          additionalProperties: false,
        },
        listOf(ref('hook')),
        ref('hook'),
      ],
      definitions: {
        hook: {
          ...withKeysOf(foreignHook, hookEntry),
          anyOf: [{ required: ['trigger'] }, { required: ['schedule'] }],
        },
        trigger: { anyOf: [trigger, listOf(trigger), jsonSchemaOf(nestedTrigger)] },
        actions,
      },
    },
    'tests.json': { $schema, ...listOf(jsonSchemaOf(testCase)) },
    'workflow.json': {
      $schema,
      ...jsonSchemaOf(templateHead),
      additionalProperties: true,
      definitions: {
        stages: listOf(withKeysOf(z.object(FOREIGN_STAGE_FIELDS), stageEntry)),
        gate: { anyOf: [{ enum: [...GATE_TYPES] }, gate] },
        actions,
      },
    },
  };
}

function withKeysOf(other: z.ZodType, schema: z.ZodType): Schema {
  const own = jsonSchemaOf(schema);
  return { ...own, properties: { ...jsonSchemaOf(other).properties, ...own.properties } };
}

function jsonSchemaOf(schema: z.ZodType): Schema {
  const { $schema: _, ...converted } = z.toJSONSchema(schema, {
    target: 'draft-7',
    io: 'input',
    override: ({ zodSchema, jsonSchema }) => {
      // zod takes every field that is preprocessed for an optional one.
      if (zodSchema instanceof z.ZodObject) {
        const shape = Object.entries<z.ZodType>(zodSchema.shape);
        jsonSchema.required = shape.flatMap(([key, value]) =>
          value.safeParse(undefined).success ? [] : key,
        );
      }
      // YAML's numbers and booleans are read as text wherever text is meant.
      if (jsonSchema.type === 'string') jsonSchema.type = ['string', 'number', 'boolean'] as never;
      if (jsonSchema.orItem === true) {
        const { items } = jsonSchema;
        for (const key of ['orItem', 'type', 'items']) Reflect.deleteProperty(jsonSchema, key);
        jsonSchema.anyOf = [items as Schema, listOf(items as Schema)];
      }
    },
  });
  return converted;
}

/** `if` and `then` let an editor blame one key, where `anyOf` would fault the whole mapping. */
function oneOfTypes(variants: [type: string, schema: Schema][]): Schema {
  return {
    type: 'object',
    required: ['type'],
    properties: { type: { enum: variants.map(([type]) => type) } },
    allOf: variants.map(([type, then]) => ({ if: { properties: { type: { const: type } } }, then })),
  };
}
