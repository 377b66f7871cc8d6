import { fastifyApolloHandler } from '@as-integrations/fastify';
import websocket from '@fastify/websocket';
import { fastify, type FastifyError, type FastifyInstance } from 'fastify';
import { GraphQLError, type GraphQLSchema } from 'graphql';
import { messageOf, SetupError, UserError } from '../errors.ts';
import type { Context, CreateContext } from '../graphql/context.ts';
import { formatError } from '../graphql/format-error.ts';
import { MAX_BODY_BYTES } from '../graphql/limits.ts';
import type { OnClose, Platform } from '../platform.ts';
import { createApollo } from './apollo.ts';
import { sendExplorer } from './explorer.ts';
import { SERVICE_HEADER } from './service-header.ts';
import { websocketHandler } from './websocket.ts';

declare module 'fastify' {
  interface FastifyRequest {
    errata: Context;
  }
}

/** Adds a concept's routes beside /graphql. A request's context is `request.errata`. */
export type Routes = (server: FastifyInstance) => void;

export interface Api {
  schema: GraphQLSchema;
  createContext: CreateContext;
  routes: Routes[];
}

const STATUS_BY_CODE: Record<string, number> = { UNAUTHENTICATED: 401, NOT_FOUND: 404, TOO_LARGE: 413 };

/** How long requests in progress may take to finish at shutdown. */
const DRAIN_MS = 10_000;

/** Serves /healthz, and the API if one is given. Returns the URL. */
export async function startHttpServer(platform: Platform, api: Api | null, onClose: OnClose): Promise<string> {
  const { config, database, logger } = platform;
  const server = fastify({ bodyLimit: MAX_BODY_BYTES });

  server.setErrorHandler((thrown: FastifyError, _request, reply) => {
    const error = asUserError(thrown) ?? thrown;
    const formatted = formatError(error, logger);
    const isCallers = error instanceof UserError || error instanceof GraphQLError;
    const status = isCallers ? (STATUS_BY_CODE[String(formatted.extensions?.code)] ?? 400) : 500;
    return reply.code(status).send({ errors: [formatted] });
  });
  server.addHook('onResponse', (request, reply, done) => {
    const { method, routeOptions } = request;
    logger.debug({ method, route: routeOptions.url, status: reply.statusCode, ms: reply.elapsedTime }, 'Answered');
    done();
  });
  server.get('/healthz', (_request, reply) =>
    database.query('SELECT').then(
      () => reply.send({ status: 'ok' }),
      () => reply.code(503).send({ status: 'The database does not answer.' }),
    ),
  );
  if (api) await addApi(server, platform, api, onClose);

  onClose(async () => {
    const timer = setTimeout(() => server.server.closeAllConnections(), DRAIN_MS);
    await server.close();
    clearTimeout(timer);
  });
  try {
    return await server.listen({ host: config.host, port: config.port });
  } catch (error) {
    throw new SetupError(`Cannot listen (${messageOf(error)}). Set ERRATA_PORT or ERRATA_HOST to one that is free.`);
  }
}

async function addApi(server: FastifyInstance, { logger }: Platform, api: Api, onClose: OnClose): Promise<void> {
  const apollo = createApollo(api.schema, logger);
  await apollo.start();
  onClose(() => apollo.stop());
  const execute = fastifyApolloHandler(apollo, { context: async (request) => request.errata });

  await server.register(websocket, { options: { maxPayload: MAX_BODY_BYTES } });
  await server.register(async (scope) => {
    scope.decorateRequest('errata');
    scope.addHook('onRequest', async (request, reply) => {
      reply.header(SERVICE_HEADER, '1');
      request.errata = await api.createContext(request.headers.authorization);
    });
    scope.get('/', (_request, reply) => reply.redirect('/graphql'));
    scope.post('/graphql', execute);
    scope.route({
      method: 'GET',
      url: '/graphql',
      wsHandler: websocketHandler(api.schema, api.createContext, logger),
      handler(request, reply) {
        const isBrowser = request.headers.accept?.includes('text/html');
        return isBrowser ? sendExplorer(reply) : execute.call(this, request, reply);
      },
    });
    for (const routes of api.routes) await scope.register(async (own) => routes(own));
  });
}

/** Fastify's own complaints about a request, such as a body that is not JSON. */
function asUserError(error: FastifyError): UserError | null {
  if (error.statusCode === 413) {
    return new UserError('TOO_LARGE', `A request may have ${MAX_BODY_BYTES >> 20} MiB. Upload larger data to /files.`);
  }
  if (error.statusCode === 415) {
    return new UserError('BAD_REQUEST', 'Send the body as JSON, with the header `content-type: application/json`.');
  }
  return error.statusCode && error.statusCode < 500 ? new UserError('BAD_REQUEST', error.message) : null;
}
