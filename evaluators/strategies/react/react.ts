import type { AnyAnswerType, Question } from '../../example.ts';
import { type Action, FINISH, isFinishing, type Message, type Turn } from '../../conversation.ts';
import type { Tool } from '../../tools/tool.ts';
import { render, shotsFor } from '../prompt.ts';
import type { Strategy, Task } from '../strategy.ts';
import { type Dialect, find, finishSignature, nativeDialect, type Signature, textDialect } from './dialects.ts';
import { agentSteps } from './steps.ts';

export interface ReactOptions {
  maxTurns: number;
  nativeToolCalls: boolean;
}

const FINISH_WITH: Record<AnyAnswerType, string> = {
  NUMBER: 'the number',
  YES_NO: 'yes or no',
  TEXT: 'a few words',
  CHOICE: 'the letter of the right option',
  OPEN: 'a complete reply to the request',
};

/** The same for the same turn, so that the next request finds its cache entry. Mistral takes only nine letters or digits. */
function callId(messageCount: number): string {
  return `call${String(messageCount).padStart(5, '0')}`;
}

type ShotStep = { thought: string; action: Action; observation: string | null };

/** A stored trajectory less its faulty turns; or else the calls that the tools make of the question, really run. */
async function shotSteps(shot: Question, tools: Tool[]): Promise<ShotStep[]> {
  const steps: ShotStep[] = agentSteps(shot.attempt?.messages ?? []).flatMap(
    ({ thought, action, fault, observation }) => (action && !fault ? [{ thought, action, observation }] : []),
  );
  if (steps.at(-1)?.action.name === FINISH) return steps;
  for (const tool of steps.length === 0 ? tools : []) {
    for (const { thought, argument } of tool.demonstrate?.(shot) ?? []) {
      steps.push({
        thought,
        action: { name: tool.name, argument },
        observation: (await tool.call(argument)).observation,
      });
    }
  }
  const answer = shot.references[0] ?? shot.attempt?.steps.at(-1) ?? '';
  return [
    ...steps,
    { thought: 'I know the answer now.', action: { name: FINISH, argument: answer }, observation: null },
  ];
}

async function opening(
  { asked, prompt, tools }: Task<ReactOptions>,
  dialect: Dialect,
  actions: Signature[],
): Promise<Message[]> {
  const messages: Message[] = [
    { role: 'SYSTEM', content: [prompt.instruction, dialect.describe(actions)].filter(Boolean).join('\n') },
  ];
  const addShot = (message: Message): number => messages.push({ ...message, isShot: true });
  for (const shot of shotsFor(prompt, asked)) {
    addShot({ role: 'USER', content: render(prompt.template, shot) });
    for (const { thought, action, observation } of await shotSteps(shot, tools)) {
      // A native call needs a result after it, so there the shot ends in a plain answer.
      const isPlainEnd = observation === null && dialect === nativeDialect;
      const turn: Message = isPlainEnd
        ? { role: 'ASSISTANT', content: `The answer is ${action.argument}.` }
        : dialect.write(thought, action, actions, callId(messages.length));
      addShot(turn);
      if (observation !== null) addShot(dialect.observe(turn, observation));
    }
  }
  messages.push({ role: 'USER', content: render(prompt.template, asked) });
  return messages;
}

/** Carries out the turn's action, notes any fault on the turn, and returns what the model is told. */
async function act(turn: Turn, tools: Tool[], dialect: Dialect): Promise<string> {
  const { action } = turn;
  if (!action) return turn.fault ? `Error: there is no action. ${dialect.reminder}` : '';
  const known = find<Signature | Tool>([...tools, finishSignature], action.name);
  if (!known) {
    turn.fault = 'UNKNOWN_TOOL';
    return `Error: there is no such action. Use one of ${[...tools.map(({ name }) => name), FINISH].join(', ')}.`;
  }
  action.name = known.name;
  const isEmpty = known.takes === 'text' && action.argument === '';
  const { observation, isRejected } = isEmpty
    ? {
        observation: `${known.name} needs its ${known.parameters[0]!.name}${dialect === nativeDialect ? ', in a valid JSON object' : ''}.`,
        isRejected: true,
      }
    : 'call' in known
      ? await known.call(action.argument)
      : { observation: '', isRejected: false };
  if (!isRejected) return observation;
  turn.fault = 'BAD_ARGUMENT';
  return observation.startsWith('Error') ? observation : `Error: ${observation}`;
}

/** Thought, action, observation, until the model finishes or its turns run out. */
export const react: Strategy<ReactOptions> = {
  version: 1,
  temperature: 0,
  maxTokens: 512,
  label: ({ maxTurns, nativeToolCalls }) =>
    `ReAct${nativeToolCalls ? ' by tool calls' : ''}${maxTurns === 7 ? '' : `, ${maxTurns} turns`}`,
  instruction: (answerType) => `Solve the task step by step, using the tools. Finish with ${FINISH_WITH[answerType]}.`,
  async run(task) {
    const { tools, generate, options } = task;
    const dialect = options.nativeToolCalls ? nativeDialect : textDialect;
    const actions = [...tools, finishSignature];
    const messages = await opening(task, dialect, actions);
    const signatures = options.nativeToolCalls
      ? actions.map(({ name, description, parameters }) => ({ name, description, parameters }))
      : undefined;
    const agent = { messages, isAgent: true, tools: signatures } as const;
    for (let turns = 0; turns < options.maxTurns; turns++) {
      const reply = await generate({ messages, ...dialect.callWith(actions) });
      if (reply.ending === 'rejected')
        return { ...agent, answerAt: null, ending: 'rejected', rejection: reply.rejection };
      const message = dialect.read(reply, actions, callId(messages.length));
      messages.push(message);
      const observation = await act(message.turn, tools, dialect);
      if (isFinishing(message.turn)) return { ...agent, answerAt: messages.length - 1, ending: 'finished' };
      messages.push(dialect.observe(message, observation));
    }
    return { ...agent, answerAt: null, ending: 'truncated' };
  },
};
