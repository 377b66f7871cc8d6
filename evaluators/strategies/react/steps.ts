import { splitReasoning } from '../../answers/reasoning.ts';
import { type Action, type ActionFault, FINISH, isFinishing, type Message, type Turn } from '../../conversation.ts';
import { calculate, calculator } from '../../tools/calculator.ts';
import type { DeclaredTool } from '../../tools/tool.ts';
import { actionOf, find, finishSignature, type Signature } from './dialects.ts';
import { readAction } from './read-action.ts';

export interface Step extends Turn {
  /** Null after the finishing turn. */
  observation: string | null;
}

/** An agent's own turns, each with what came back. */
export function agentSteps(messages: Message[]): Step[] {
  return messages.flatMap(({ turn }, index) => {
    if (!turn) return [];
    const next = messages[index + 1];
    const isObserved = next && next.role !== 'ASSISTANT' && !isFinishing(turn);
    return { ...turn, observation: isObserved ? next.content.replace(/^Observation ?\d*:\s*/, '') : null };
  });
}

/** The negative-aware training paper's actions. */
const USUAL_ACTIONS: Signature[] = [
  finishSignature,
  calculator(),
  {
    name: 'search',
    description: '',
    takes: 'text',
    parameters: [{ name: 'query', type: 'string', description: '', required: true }],
  },
];

function faultOf(
  { name, argument }: Action,
  known: Signature[],
  observation: string,
  isOpen: boolean,
): ActionFault | undefined {
  const signature = find(known, name);
  if (!signature && !isOpen) return 'UNKNOWN_TOOL';
  const isRejected = signature?.name === 'calculate' && calculate(argument).isRejected;
  const wasRefused = /^(?:Observation ?\d*:\s{0,9})?(?:error:|invalid action)/i.test(observation);
  return isRejected || wasRefused || (signature?.takes === 'text' && !argument) ? 'BAD_ARGUMENT' : undefined;
}

/**
 * Reads the turns of a conversation that was made elsewhere, if it is an agent's. Its tools are those that it
 * declares or that its instruction shows, and the usual ones.
 */
export function withTurns(messages: Message[], declared: DeclaredTool[] = []): Message[] {
  const instruction = messages.find(({ role }) => role === 'SYSTEM')?.content ?? '';
  const shown = [...instruction.matchAll(/(?<![\w-])(\w{1,64})\[/g)].map((match) => ({
    name: match[1]!,
    description: '',
    parameters: [],
  }));
  const own = declared.map((tool): Signature => ({ ...tool, takes: 'json' }));
  const known = [...USUAL_ACTIONS, ...own, ...shown.map((tool): Signature => ({ ...tool, takes: 'json' }))];
  const names = known.map(({ name }) => name.toLowerCase());
  const isNative = messages.some(({ toolCalls }) => toolCalls) || declared.some(({ name }) => name === FINISH);
  // Untrained replies before the last question are worked examples.
  const lastQuestion = messages.findLastIndex(
    ({ role, content }) => role === 'USER' && !/^(?:Observation|Error:)/.test(content),
  );
  let isAgent = isNative || /\bfinish\[/i.test(instruction);

  const read = messages.map((message, index): Message => {
    if (message.role !== 'ASSISTANT' || (message.isUntrained && index < lastQuestion)) return message;
    const { text } = splitReasoning(message.content);
    const [call] = message.toolCalls ?? [];
    const { thought, action } = isNative
      ? { thought: text.trim(), action: call ? actionOf(call, known) : null }
      : readAction(text, names);
    isAgent ||=
      action !== null && (action.name.toLowerCase() === FINISH || /action ?\d*\W{0,4}:/i.test(message.content));
    const observation = action?.name.toLowerCase() === FINISH ? '' : (messages[index + 1]?.content ?? '');
    // Calls in a file that declares no tools cannot be told from unknown ones.
    const fault = action
      ? faultOf(action, known, observation, isNative && declared.length === 0)
      : isNative && thought
        ? undefined
        : 'NO_ACTION';
    return {
      ...message,
      turn: { thought, action: action && { ...action, name: find(known, action.name)?.name ?? action.name }, fault },
    };
  });
  return isAgent ? read : messages;
}
