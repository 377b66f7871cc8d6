import { ObjectType } from 'type-graphql';
import type { Action, Role } from '../../evaluators/conversation.ts';
import { defineEnum, NonNull, Nullable } from '../platform/graphql/decorators.ts';

export const RoleEnum = defineEnum<Role>('Role', 'Who speaks in a conversation.', {
  SYSTEM: 'The instruction.',
  USER: 'The asker.',
  ASSISTANT: 'The model.',
  TOOL: 'A tool that the model called.',
});

@ObjectType('Action', { description: 'A call to a tool, or `finish`.' })
export class ActionType implements Action {
  @NonNull(() => String, "The tool's name.")
  name!: string;

  @NonNull(() => String, 'What it was given.')
  argument!: string;
}

@ObjectType('Message', { description: 'One turn of a conversation.' })
export class MessageType {
  @NonNull(() => RoleEnum, 'Who speaks.')
  role!: Role;

  @NonNull(() => String, 'What they say.')
  content!: string;

  @Nullable(() => String, 'What a reasoning model thought first. It is never scored.')
  reasoning?: string;

  @Nullable(() => [ActionType], 'Its native tool calls, with their arguments as JSON.')
  toolCalls?: Action[];
}
