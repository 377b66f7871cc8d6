import { GraphQLError, type GraphQLSchema, parse, validate } from 'graphql';
import { CloseCode } from 'graphql-ws';
import { makeHandler } from 'graphql-ws/use/@fastify/websocket';
import type { Context, CreateContext } from '../graphql/context.ts';
import { formatError } from '../graphql/format-error.ts';
import { checkCost, PARSE_OPTIONS } from '../graphql/limits.ts';
import type { Logger } from '../logger.ts';

/** graphql-ws does not pass through Apollo, so keys, limits and error masking are applied here too. */
export function websocketHandler(
  schema: GraphQLSchema,
  createContext: CreateContext,
  logger: Logger,
): ReturnType<typeof makeHandler> {
  const contextOf = (parameters: Record<string, unknown> = {}): Promise<Context> => {
    const authorization = parameters.authorization ?? parameters.Authorization;
    return createContext(typeof authorization === 'string' ? authorization : undefined);
  };

  return makeHandler({
    async onConnect({ connectionParams, extra }) {
      try {
        await contextOf(connectionParams ?? undefined);
        return true;
      } catch (error) {
        if (!(error instanceof GraphQLError)) throw new Error('The service failed', { cause: error });
        extra.socket.close(CloseCode.Unauthorized, error.message);
        return false;
      }
    },
    async onSubscribe({ connectionParams }, _id, { query, variables, operationName }) {
      try {
        const document = parse(query, PARSE_OPTIONS);
        const errors = validate(schema, document);
        if (errors.length > 0) return errors;
        const tooCostly = checkCost({
          schema,
          query: document,
          operationName: operationName ?? undefined,
          variables: variables ?? undefined,
        });
        if (tooCostly) return [tooCostly];
        const contextValue = await contextOf(connectionParams ?? undefined);
        return { schema, document, operationName, variableValues: variables, contextValue };
      } catch (error) {
        return [error instanceof GraphQLError ? error : new GraphQLError('', { originalError: error as Error })];
      }
    },
    onError: (_context, _id, _payload, errors) => errors.map((error) => formatError(error, logger)),
    onNext: (_context, _id, _payload, _args, { data, errors }) =>
      errors && { data, errors: errors.map((error) => formatError(error, logger)) },
  });
}
