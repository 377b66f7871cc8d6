import { splitReasoning } from '../../answers/reasoning.ts';
import {
  type Action,
  type Call,
  FINISH,
  type Message,
  type Reply,
  type ToolCall,
  type Turn,
} from '../../conversation.ts';
import type { Tool, ToolSignature } from '../../tools/tool.ts';
import { readAction } from './read-action.ts';

export type Signature = ToolSignature & Pick<Tool, 'takes'>;

export const finishSignature: Signature = {
  name: FINISH,
  description: 'Gives the final answer and ends the task.',
  parameters: [{ name: 'answer', type: 'string', description: 'The final answer.', required: true }],
  takes: 'text',
};

/** How actions and observations are written. The loop is the same in both dialects. */
export interface Dialect {
  /** Follows the instruction. */
  describe(actions: Signature[]): string;
  callWith(actions: Signature[]): Partial<Call>;
  /** The reply as the conversation keeps it. `id` names its call. */
  read(reply: Reply, actions: Signature[], id: string): Message & { turn: Turn };
  /** A shot's turn. */
  write(thought: string, action: Action, actions: Signature[], id: string): Message;
  observe(turn: Message, observation: string): Message;
  /** What a model is told when it took no action. */
  reminder: string;
}

export function find<T extends Signature>(actions: T[], name: string): T | undefined {
  return actions.find((action) => action.name.toLowerCase() === name.toLowerCase());
}

function usage({ name, takes, parameters, description }: Signature): string {
  if (takes === 'text') return `${name}[${parameters[0]!.name}]: ${description}`;
  const fields = parameters.map(
    (field) => `\n  ${field.name} (${field.type}${field.required ? '' : ', optional'}): ${field.description}`,
  );
  return `${name}[JSON object]: ${description}${fields.join('')}`;
}

function separateReasoning(reply: Reply): { text: string; reasoning?: string } {
  const { text, reasoning } = splitReasoning(reply.text);
  return { text, reasoning: [reply.reasoning, reasoning].filter(Boolean).join('\n') || undefined };
}

export const textDialect: Dialect = {
  describe: (actions) =>
    'In each turn write "Thought:" and your reasoning, then "Action:" and one of these actions. ' +
    `Its result comes back as an observation.\n${actions.map(usage).join('\n')}`,
  callWith: () => ({ stop: ['\nObservation'] }),
  read(reply, actions) {
    const { text, reasoning } = separateReasoning(reply);
    const { thought, action, kept, cutOff } = readAction(
      text,
      actions.map(({ name }) => name.toLowerCase()),
    );
    const turn: Turn = { thought, action, fault: action ? undefined : 'NO_ACTION', cutOff: cutOff || undefined };
    return { role: 'ASSISTANT', content: kept, reasoning, turn };
  },
  write: (thought, { name, argument }) => ({
    role: 'ASSISTANT',
    content: `Thought: ${thought}\nAction: ${name}[${argument}]`,
  }),
  observe: (_, observation) => ({ role: 'USER', content: `Observation: ${observation}` }),
  reminder: 'End your turn with "Action:" and an action such as finish[answer].',
};

/** A tool that takes text gets the value of its one parameter; an unusable argument becomes empty. */
export function actionOf({ name, argument }: ToolCall, actions: Signature[]): Action {
  const signature = find(actions, name);
  if (signature?.takes !== 'text') return { name, argument };
  const value = parseObject(argument)?.[signature.parameters[0]!.name];
  return { name, argument: ['string', 'number', 'boolean'].includes(typeof value) ? String(value).trim() : '' };
}

function parseObject(json: string): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === 'object' && !Array.isArray(value) ? (value as Record<string, unknown> | null) : null;
  } catch {
    return null;
  }
}

/** A call that the server did not parse, and left in the reply. */
const WRITTEN_CALL =
  /<\/?(?:tool_call|function)|\[TOOL_CALLS\]|"(?:arguments|parameters)"\s{0,9}:|^\W{0,9}action ?\d{0,3} ?:\s{0,9}\w{1,64}\[/im;

export const nativeDialect: Dialect = {
  describe: () => 'Call one tool in each turn, and finish when you know the answer.',
  callWith: (tools) => ({ tools }),
  read(reply, actions, id) {
    const { text, reasoning } = separateReasoning(reply);
    const [call, ...others] = reply.toolCalls ?? [];
    const thought = text.trim();
    // With tool calls, a whole reply that makes none is the answer.
    const isAnswer = !call && thought !== '' && reply.ending === 'finished' && !WRITTEN_CALL.test(thought);
    const cutOff = others.map(({ name, argument }) => `${name}(${argument})`).join('\n') || undefined;
    const turn: Turn = {
      thought,
      action: call ? actionOf(call, actions) : null,
      fault: call || isAnswer ? undefined : 'NO_ACTION',
      cutOff,
    };
    // Servers refuse a conversation that holds a malformed call. The turn keeps what the model wrote.
    const sound = call && {
      id,
      name: call.name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed',
      argument: parseObject(call.argument) ? call.argument : JSON.stringify({ unreadable: call.argument }),
      extra: call.extra,
    };
    return { role: 'ASSISTANT', content: text, reasoning, toolCalls: sound && [sound], turn };
  },
  write(thought, { name, argument }, actions, id) {
    const signature = find(actions, name);
    const json =
      signature?.takes === 'json'
        ? argument
        : JSON.stringify({ [signature?.parameters[0]!.name ?? 'input']: argument });
    return { role: 'ASSISTANT', content: thought, toolCalls: [{ id, name, argument: json }] };
  },
  observe: ({ toolCalls }, content) =>
    toolCalls ? { role: 'TOOL', content, toolCallId: toolCalls[0]!.id } : { role: 'USER', content },
  reminder: 'Make a tool call, not as text, or give your answer.',
};
