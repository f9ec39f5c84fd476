import { createParamDecorator, HttpCode, RequestMapping, RequestMethod } from '@nestjs/common';
import type { ExecutionContext } from '@nestjs/common';
import { ZodObject } from 'zod';
import { HooklineError, LABEL, LABEL_RULE, suggestion } from '#contracts';
import { Allow } from '../../../access/src/orchestrator/access.guard.js';
import { ROUTES } from '../../../sdk/src/all-routes.js';
import type {
  AnswerOf,
  CheckedBodyOf,
  ParameterOf,
  QueryOf,
  RouteName,
  VerbOf,
} from '../../../sdk/src/all-routes.js';
import type { RouteDefinition } from '../api/definition.js';
import type { AuthenticatedRequest, Caller } from './caller.js';
import { checkedJson, checkedQuery, requireEventSize } from './validation.js';

/** A request that has passed its route's checks. Each parameter of the path is a field of its own. */
export type Input<Name extends RouteName> = Record<ParameterOf<Name>, string> & {
  caller: Caller;
  verb: VerbOf<Name>;
  query: QueryOf<Name>;
  body: CheckedBodyOf<Name>;
};

/** Further parameters take Nest's own decorators, such as `@Headers()`. */
type ControllerMethod<Name extends RouteName> = (
  input: Input<Name>,
  ...others: never[]
) => AnswerOf<Name> | Promise<AnswerOf<Name>>;

/** The controller method that serves each route. The OpenAPI document names its operations after them. */
export const BINDINGS = new Map<RouteName, { controller: string; method: string }>();

/**
 * Serves a route as its definition says, and passes the method the checked request as its first argument.
 * A method that takes or returns something other than the definition's types does not compile.
 */
export function Route<Name extends RouteName>(name: Name) {
  const route: RouteDefinition = ROUTES[name];
  const [method, path] = name.split(' ') as [keyof typeof RequestMethod, string];

  return <Method extends ControllerMethod<Name>>(
    prototype: object,
    key: string,
    descriptor: TypedPropertyDescriptor<Method>,
  ): void => {
    RequestMapping({ method: RequestMethod[method], path })(prototype, key, descriptor);
    HttpCode(route.status ?? 200)(prototype, key, descriptor);
    Allow(route.allow)(prototype, key, descriptor);
    CheckedInput(route)(prototype, key, 0);
    BINDINGS.set(name, { controller: prototype.constructor.name, method: key });
  };
}

const CheckedInput = createParamDecorator((route: RouteDefinition, context: ExecutionContext): object => {
  const request = context.switchToHttp().getRequest<AuthenticatedRequest>();
  const parameters = request.params as Record<string, string>;
  for (const [name, value] of Object.entries(parameters))
    if (!LABEL.test(value)) throw new HooklineError('invalid-request', `${name} must be ${LABEL_RULE}`);

  const query = route.query && checkedQuery(route.query, request.query as object);
  const body = checkedBody(route, request.body);
  if (route.transitions) requireVerb(route.transitions, parameters.verb);
  return { ...parameters, caller: request.caller, query, body };
});

function checkedBody({ body: schema, largeBody }: RouteDefinition, body: unknown): unknown {
  if (!schema) return body;
  if (!largeBody) requireEventSize(body, 'the body');
  // A request whose fields are all optional needs no body.
  return checkedJson(schema, body === undefined && schema instanceof ZodObject ? {} : body, 'the body');
}

function requireVerb({ of, verbs }: NonNullable<RouteDefinition['transitions']>, word = ''): void {
  if (!verbs.includes(word))
    throw new HooklineError('not-found', `a ${of} has no transition "${word}"${suggestion(word, verbs)}`);
}
