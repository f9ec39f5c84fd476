import type { FastifyInstance } from 'fastify';
import { HooklineError } from '#contracts';
import { bearerIn, sendProblem, tokenTest } from '#engine/service';
import type { Metrics } from '#engine/service';
import { savedAdminToken } from '#workspace';
import type { Settings, Workspace } from '#workspace';
import type { Infrastructure } from './infrastructure.js';

/** These routes are outside Nest, whose guard only the orchestrator has. */

export function serveHealth(server: FastifyInstance, infrastructure: Infrastructure): void {
  server.get('/healthz', () => ({ status: 'ok' }));
  server.get('/readyz', async (_request, reply) => {
    const unreachable = await infrastructure.outages();
    const isReady = infrastructure.startup.isComplete && unreachable.length === 0;
    return reply.status(isReady ? 200 : 503).send({ status: isReady ? 'ready' : 'not ready', unreachable });
  });
}

export function serveMetrics(
  server: FastifyInstance,
  metrics: Metrics,
  settings: Settings,
  workspace: Workspace,
): void {
  const requests = metrics.seconds('http_request', 'How long requests took.', ['method', 'route', 'status']);
  server.addHook('onResponse', ({ method, routeOptions }, { statusCode, elapsedTime }, done) => {
    requests.observe({ method, route: routeOptions.url ?? '', status: statusCode }, elapsedTime / 1000);
    done();
  });

  server.get('/metrics', async ({ headers }, reply) => {
    const token = bearerIn(headers.authorization);
    const accepted = [settings.metricsToken, settings.adminToken ?? savedAdminToken(workspace)];
    if (token !== undefined && accepted.some((each) => each !== undefined && tokenTest(each)(token)))
      return reply.type(metrics.contentType).send(await metrics.scrape());
    const advice = 'send HOOKLINE_METRICS_TOKEN or the admin token as "Authorization: Bearer TOKEN"';
    sendProblem(reply, new HooklineError('unauthorized', advice));
    return reply;
  });
}
