import express, { type ErrorRequestHandler, type Express } from 'express';
import { rateLimit } from 'express-rate-limit';
import { fileURLToPath } from 'node:url';
import { Registry } from 'prom-client';
import { TOPICS, VIEW_RADIUS, ZONE_SIZE } from '../game/index.js';
import type { Host } from '../hosting/index.js';
import { LIMITS } from '../rooms/limits.js';
import type { GuardedTransport } from '../rooms/transport.js';
import { health } from './health.js';
import { matchmaking } from './matchmaking.js';
import { createMetrics } from './metrics.js';

const PAGE = fileURLToPath(new URL('../../public', import.meta.url));
const SDK = fileURLToPath(new URL('dist', import.meta.resolve('@colyseus/sdk/package.json')));

// Express's own handler would log each bad request and send the client a stack trace.
const answerError: ErrorRequestHandler = (error, _request, response, _next) => {
  const status: number = error.status ?? 500;
  if (status >= 500) console.error(error);
  response.status(status).json({ error: status >= 500 ? 'internal error' : error.message });
};

/** Everything served over HTTP: health, metrics, joining, and the page. */
export function createApp(host: Host, transport: GuardedTransport): Express {
  const { zoneIds } = host.config;
  const metrics = createMetrics(host, transport);
  return express()
    .disable('x-powered-by')
    .get('/health', (_request, response) => {
      const report = health(host);
      response.status(report.status === 'ok' ? 200 : 503).json(report);
    })
    .use(
      rateLimit({
        limit: LIMITS.requestsPerMinute,
        message: { error: 'too many requests' },
        validate: false,
      }),
    )
    .get('/metrics', async (_request, response) => {
      response.type(Registry.PROMETHEUS_CONTENT_TYPE).send(await metrics());
    })
    .get('/world.json', (_request, response) => {
      response.json({ zones: zoneIds, size: ZONE_SIZE, viewRadius: VIEW_RADIUS, topics: TOPICS });
    })
    .use('/matchmake', matchmaking(zoneIds))
    .use('/sdk', express.static(SDK))
    .use(express.static(PAGE))
    .use(answerError);
}
