import 'reflect-metadata';
import { expect, it } from '@jest/globals';
import type { RouteTable } from '../api/definition.js';
import { Router } from './route-bus.js';

const TABLE: RouteTable = { 'GET /v1/things': { operation: 'Things.list', summary: '', allow: 'admin' } };

class ThingHandlers {
  routes = { 'GET /v1/things': (input: object) => ({ got: input }) };
}
class OtherHandlers extends ThingHandlers {}

it("gives a message to its route's handler", async () => {
  const router = new Router(TABLE, [new ThingHandlers()]);
  expect(await router.handle({ route: 'GET /v1/things', input: { id: 1 } })).toEqual({ got: { id: 1 } });
});

it('names a route that has no handler', () => {
  expect(() => new Router(TABLE, [])).toThrow('the route GET /v1/things has no handler');
});

it('names a route that has two handlers, and their classes', () => {
  expect(() => new Router(TABLE, [new ThingHandlers(), new OtherHandlers()])).toThrow(
    'the route GET /v1/things has more than one handler: ThingHandlers, OtherHandlers',
  );
});
