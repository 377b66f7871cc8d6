import 'reflect-metadata';
import { Arg, Extensions, Field, FieldResolver, InputType, registerEnumType } from 'type-graphql';

// TypeGraphQL's decorators, narrowed so that a type and a description cannot be left out.

export type TypeOf = NonNullable<Parameters<typeof Field>[0]>;
type FieldDecorator = ReturnType<typeof Field>;

export function NonNull(type: TypeOf, description: string, defaultValue?: unknown): FieldDecorator {
  return Field(type, { description, defaultValue });
}

export function Nullable(type: TypeOf, description: string): FieldDecorator {
  return Field(type, { description, nullable: true });
}

/** A non-null field that a resolver class works out. */
export function Resolves(type: TypeOf, description: string): MethodDecorator {
  return FieldResolver(type, { description });
}

export function ResolvesNullable(type: TypeOf, description: string): MethodDecorator {
  return FieldResolver(type, { description, nullable: true });
}

/** A mutation's one argument. */
export function Input(type: TypeOf): ParameterDecorator {
  return Arg('input', type, { description: 'What to do.' }) as ParameterDecorator;
}

/** An input type of which exactly one field is given. */
export function OneOfInput(description: string): ClassDecorator {
  return (target) => {
    Extensions({ oneOf: true })(target);
    InputType({ description })(target);
  };
}

/** Registers an enum whose values are their own names, each with its description. */
export function defineEnum<Value extends string>(
  name: string,
  description: string,
  values: Record<Value, string>,
): Record<Value, Value> {
  const entries = Object.entries<string>(values);
  const type = Object.fromEntries(entries.map(([value]) => [value, value]));
  const valuesConfig = Object.fromEntries(entries.map(([value, meaning]) => [value, { description: meaning }]));
  registerEnumType(type, { name, description, valuesConfig });
  return type as Record<Value, Value>;
}
