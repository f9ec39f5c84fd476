import { describe, expect, it } from '@jest/globals';
import { checkedJson, checkedQuery } from '#engine/http';
import { ListEventsQuery } from '#history/api';
import { VariablesQuery } from '#hooks/api';
import { ROUTES } from '../routes.js';

describe('a query string', () => {
  it("gets the types of its class's fields", () => {
    expect(checkedQuery(ListEventsQuery, { limit: '20', records: 'false', after: '7' })).toEqual({
      limit: 20,
      records: false,
      after: '7',
    });
  });

  it.each([
    [{ limit: '1001' }, 'limit must be a whole number from 1 to 1000'],
    [{ limit: ['1', '2'] }, 'limit must be a whole number'],
    [{ records: 'no' }, 'records must be one of the following values: true, false'],
    [{ subjet: 'a' }, 'unknown field "subjet"; did you mean "subject"?'],
  ])('is refused: %j', (query, message) => {
    expect(() => checkedQuery(ListEventsQuery, query)).toThrow(message);
  });

  it('must have its required parameters', () => {
    expect(() => checkedQuery(VariablesQuery, {})).toThrow('in the query, trigger is missing');
  });
});

describe('a body', () => {
  const chain = (body: unknown) => checkedJson(ROUTES['POST /v1/chains'].body, body, 'the body');

  it('has no field where it was sent a null', () => {
    expect(chain({ id: 'a', title: null })).toStrictEqual({ id: 'a' });
  });

  it("keeps the nulls of a hook's patch, which remove keys", () => {
    expect(checkedJson(ROUTES['PATCH /v1/hooks/:id'].body, { when: null }, 'the body')).toEqual({
      when: null,
    });
  });

  it("keeps every key of a user's data", () => {
    const text = '{"id":"a","metadata":{"__proto__":1,"none":null}}';
    expect(JSON.stringify(chain(JSON.parse(text)))).toBe(text);
  });

  it.each([
    [[], 'the body must be a JSON object'],
    [{ id: null, metadata: [] }, 'in the body, id is missing; metadata must be an object'],
    [{ id: 'a', titel: null }, 'unknown field "titel"; did you mean "title"?'],
    [{ id: 'a', dependsOn: 'b' }, 'dependsOn must be a list'],
    [{ id: 'a', dependsOn: ['b', 'c d'] }, 'dependsOn.1 must be up to 200 letters'],
  ])('is refused: %j', (body, message) => {
    expect(() => chain(body)).toThrow(message);
  });
});
