import { splitReasoning } from './answers/reasoning.ts';
import type { Verdict } from './labels.ts';
import type { ToolSignature } from './tools/tool.ts';

export type Role = 'SYSTEM' | 'USER' | 'ASSISTANT' | 'TOOL';

export interface Action {
  name: string;
  argument: string;
}

/** A native call. Its argument is JSON. */
export interface ToolCall extends Action {
  id: string;
  /** What the server wants back with the call, such as Gemini's thought signature. */
  extra?: unknown;
}

export const FINISH = 'finish';
export const ACTION_FAULTS = ['NO_ACTION', 'UNKNOWN_TOOL', 'BAD_ARGUMENT'] as const;
export type ActionFault = (typeof ACTION_FAULTS)[number];

/** How one reply of an agent was read. */
export interface Turn {
  thought: string;
  /** Null with no fault is a plain answer, which is how native tool calling may finish. */
  action: Action | null;
  fault?: ActionFault;
  /** What the model wrote after its action, and what the conversation went on without. */
  cutOff?: string;
}

export function isFinishing({ action, fault }: Turn): boolean {
  return !fault && (action?.name ?? FINISH) === FINISH;
}

export interface Message {
  role: Role;
  /** As it was sent or received, with any reasoning in tags, so that a later scorer can read it anew. */
  content: string;
  /** Reasoning that came in a field of its own. It is kept, but never scored or sent back. */
  reasoning?: string;
  /** Part of a worked example, which may come from a dataset that a reader of the transcript cannot see. */
  isShot?: true;
  toolCalls?: ToolCall[];
  toolCallId?: string;
  turn?: Turn;
  /** A reply that training puts no loss on. */
  isUntrained?: true;
}

/** Why a model stopped: it was done, it met the token limit, or its endpoint refused this prompt for good. */
export type Ending = 'finished' | 'truncated' | 'rejected';

export interface Reply {
  text: string;
  reasoning: string | null;
  toolCalls?: ToolCall[];
  ending: Ending;
  /** The endpoint's words, when it rejected the prompt. */
  rejection?: string;
}

export interface Call {
  messages: Message[];
  /** Tells apart several samples of one prompt. */
  sample?: number;
  /** Only a hint: the reply may run past it. */
  stop?: string[];
  tools?: ToolSignature[];
  /** In place of the evaluation's own. */
  temperature?: number;
  /** Another model than the evaluated one. */
  by?: Assistant;
}

/** The parts that other models can play in an evaluation. */
export type Assistant = 'judge' | 'draft';

export type PassVerdict = 'SOLVED' | 'UNSURE' | 'UNSOLVED';

/** A model, as a strategy sees it. An outage is thrown, and is never a reply. */
export type Generate = (call: Call) => Promise<Reply>;

/** A text that an answer or a verdict is read from. */
export interface Output {
  text: string;
  truncated: boolean;
}

/** One sample of self-consistency. */
export interface Ballot extends Output {
  /** Its answer, in the form that equal answers share. */
  vote: string | null;
  judgment?: string;
  isFlawed?: boolean;
}

/** What a detector was asked for besides its verdict. A submission was asked nothing, and has neither field. */
export interface Detection {
  errorTypes?: boolean;
  firstWrongStep?: boolean;
}

/** All that happened on one example. Its score is derived from this alone. */
export interface Episode {
  messages: Message[];
  /** The reply that holds the answer, as an index into `messages`. Null if there is none. */
  answerAt: number | null;
  ending: Ending;
  rejection?: string;
  /** Its replies are turns with actions. */
  isAgent?: true;
  /** Those that were offered as native calls, and so stand in no message. */
  tools?: ToolSignature[];
  /** The text that holds the answer, where it is no whole message. */
  output?: string;
  /** Set where the task is to judge an attempt, not to answer. */
  detection?: Detection;
  /** One that was submitted as data. */
  verdict?: Verdict;
  ballots?: Ballot[];
  /** The attempt that refinement began with. */
  draft?: Output;
  /** Refinement ended on a reply that neither passed the attempt nor corrected it. */
  isCheckUnclear?: true;
  /** The model's reply on whether its own answer is right. */
  selfJudgment?: Output;
  /** For an OPEN answer. */
  judgment?: { verdict: PassVerdict; reply: string };
}

/** The argument of an agent's `finish`, or else the whole reply that holds the answer. */
export function answerOf({ messages, answerAt, output }: Episode): string {
  const message = answerAt === null ? undefined : messages[answerAt];
  return output ?? message?.turn?.action?.argument ?? message?.content ?? '';
}

/** The text that an answer is extracted from. */
export function outputOf(episode: Episode): string {
  const isAction = episode.answerAt !== null && episode.messages[episode.answerAt]?.turn?.action;
  return isAction ? `${FINISH}[${answerOf(episode)}]` : answerOf(episode);
}

export function toMessage({ text, reasoning }: Reply): Message {
  return { role: 'ASSISTANT', content: text, ...(reasoning ? { reasoning } : {}) };
}

/** The episode that ends with this reply to these messages. */
export function endWith(messages: Message[], reply: Reply): Episode {
  if (reply.ending === 'rejected') return { messages, answerAt: null, ending: 'rejected', rejection: reply.rejection };
  return { messages: [...messages, toMessage(reply)], answerAt: messages.length, ending: reply.ending };
}

/** The message with all of its reasoning moved out of its content. */
export function withReasoningApart(message: Message): Message {
  if (message.role !== 'ASSISTANT' || message.isShot) return message;
  const { text, reasoning } = splitReasoning(message.content);
  if (reasoning === null && text === message.content) return message;
  return {
    ...message,
    content: text,
    reasoning: [message.reasoning, reasoning].filter(Boolean).join('\n') || undefined,
  };
}
