import { GraphQLError, type GraphQLFieldResolver, type GraphQLSchema } from 'graphql';
import { Extensions } from 'type-graphql';
import type { Caller, Context } from './context.ts';

/** Who may call a root field. What they then see is up to each object's policy. */
export type AccessRule = 'anyone' | 'team' | 'operator';

export function Access(rule: AccessRule): MethodDecorator {
  return Extensions({ access: rule });
}

export function unauthenticated(message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code: 'UNAUTHENTICATED' } });
}

export function requireTeam(caller: Caller | null): Caller {
  if (caller) return caller;
  throw unauthenticated('This needs a key. Send it as `Authorization: Bearer KEY`.');
}

type Resolve = GraphQLFieldResolver<unknown, Context>;

function guard(rule: AccessRule, resolve: Resolve): Resolve {
  if (rule === 'anyone') return resolve;
  return (source, args, context, info) => {
    if (!requireTeam(context.caller).isOperator && rule === 'operator') {
      throw new GraphQLError("This needs the operator's key.", { extensions: { code: 'FORBIDDEN' } });
    }
    return resolve(source, args, context, info);
  };
}

/** Puts each root field behind its rule. A field without one keeps the schema from being built. */
export function enforceAccess(schema: GraphQLSchema): void {
  for (const root of [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()]) {
    for (const field of Object.values(root?.getFields() ?? {})) {
      const rule = field.extensions.access as AccessRule | undefined;
      if (!rule) throw new Error(`${root?.name}.${field.name} has no @Access rule`);
      field.resolve &&= guard(rule, field.resolve);
      field.subscribe &&= guard(rule, field.subscribe);
    }
  }
}
