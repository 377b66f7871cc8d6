import { type DocumentNode, GraphQLError, type GraphQLSchema, getNamedType, isObjectType } from 'graphql';
import { type ComplexityEstimator, getComplexity } from 'graphql-query-complexity';

export const MAX_BODY_BYTES = 32 * 2 ** 20;

/** Bounds the size and the nesting of a query before it is validated. */
export const PARSE_OPTIONS = { maxTokens: 20_000 };

const MAX_COST = 1_000_000;

/** A field costs 1, and what is selected under a page counts once for each row of the page. */
const estimator: ComplexityEstimator = ({ args, childComplexity, field }) => {
  const rows = isObjectType(getNamedType(field.type)) && typeof args.first === 'number' ? args.first : 1;
  return 1 + Math.max(rows, 1) * childComplexity;
};

interface Operation {
  schema: GraphQLSchema;
  query: DocumentNode;
  operationName?: string;
  variables?: Record<string, unknown>;
}

/** The error for a valid operation that asks too much, if it does. */
export function checkCost(operation: Operation): GraphQLError | null {
  let cost: number;
  try {
    cost = getComplexity({ ...operation, estimators: [estimator] });
  } catch (error) {
    // Execution finds bad variables too, and says more about them.
    if (error instanceof GraphQLError && !error.message.includes('maximum allowed number of nodes')) return null;
    cost = Infinity;
  }
  if (cost <= MAX_COST) return null;
  return new GraphQLError(`The query asks for more than ${MAX_COST} fields. Ask for smaller pages.`, {
    extensions: { code: 'QUERY_TOO_COSTLY', http: { status: 400 } },
  });
}
