import { ApolloServer, type ApolloServerPlugin } from '@apollo/server';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import type { GraphQLSchema } from 'graphql';
import type { Context } from '../graphql/context.ts';
import { formatError } from '../graphql/format-error.ts';
import { checkCost, PARSE_OPTIONS } from '../graphql/limits.ts';
import type { Logger } from '../logger.ts';

const costLimit: ApolloServerPlugin<Context> = {
  requestDidStart: async () => ({
    async didResolveOperation({ schema, document, request: { operationName, variables } }) {
      const error = checkCost({ schema, query: document, operationName, variables });
      if (error) throw error;
    },
  }),
};

export function createApollo(schema: GraphQLSchema, logger: Logger): ApolloServer<Context> {
  return new ApolloServer<Context>({
    schema,
    logger,
    introspection: true,
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    // Keys travel in a header and never in a cookie, so a forged request from a browser has no rights.
    csrfPrevention: false,
    parseOptions: PARSE_OPTIONS,
    formatError: (formatted, error) => {
      const { message, extensions } = formatError(error, logger);
      return { ...formatted, message, extensions: { ...formatted.extensions, ...extensions, http: undefined } };
    },
    plugins: [
      costLimit,
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginInlineTraceDisabled(),
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
    ],
  });
}
