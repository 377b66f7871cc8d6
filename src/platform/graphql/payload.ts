import { ObjectType } from 'type-graphql';
import { UserError } from '../errors.ts';
import { NonNull, Nullable, type TypeOf } from './decorators.ts';

@ObjectType('UserError', {
  description: 'Something the caller can mend. With any of these, the mutation changed nothing.',
})
class UserErrorType {
  @NonNull(() => String, 'A stable name for programs, such as `INVALID` or `NOT_FOUND`.')
  code!: string;

  @Nullable(() => [String], 'The path of the input field at fault.')
  field!: string[] | null;

  @NonNull(() => String, 'The cause and the remedy.')
  message!: string;
}

export interface Payload {
  userErrors: UserErrorType[];
}

/** Defines a mutation's payload type: `userErrors`, and fields that are null when there are any. */
export function definePayload(mutation: string, fields: Record<string, [TypeOf, string]>): new () => Payload {
  const name = `${mutation[0]!.toUpperCase()}${mutation.slice(1)}Payload`;

  @ObjectType(name, { description: `What \`${mutation}\` did.` })
  class MutationPayload {
    @NonNull(() => [UserErrorType], 'Empty on success.')
    userErrors!: UserErrorType[];
  }
  for (const [field, [type, description]] of Object.entries(fields)) {
    Nullable(type, description)(MutationPayload.prototype, field);
  }
  return MutationPayload;
}

/** Runs a use case, turning a `UserError` into data. */
export async function payload(work: () => Promise<object>): Promise<Payload> {
  try {
    return { ...(await work()), userErrors: [] };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // A copy, since GraphQL throws any value that is an Error.
    return { userErrors: [{ code: error.code, field: error.field, message: error.message }] };
  }
}
