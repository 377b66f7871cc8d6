import { splitReasoning } from './answers/reasoning.ts';

export type Role = 'SYSTEM' | 'USER' | 'ASSISTANT' | 'TOOL';

export interface Message {
  role: Role;
  /** As it was sent or received, with any reasoning in tags, so that a later scorer can read it anew. */
  content: string;
  /** Reasoning that came in a field of its own. It is kept, but never scored or sent back. */
  reasoning?: string;
  /** Part of a worked example, which may come from a dataset that a reader of the transcript cannot see. */
  isShot?: true;
}

/** Why a model stopped: it was done, it met the token limit, or its endpoint refused this prompt for good. */
export type Ending = 'finished' | 'truncated' | 'rejected';

export interface Reply {
  text: string;
  reasoning: string | null;
  ending: Ending;
  /** The endpoint's words, when it rejected the prompt. */
  rejection?: string;
}

export interface Call {
  messages: Message[];
  /** Tells apart several samples of one prompt. */
  sample?: number;
}

/** A model, as a strategy sees it. An outage is thrown, and is never a reply. */
export type Generate = (call: Call) => Promise<Reply>;

/** All that happened on one example. Its score is derived from this alone. */
export interface Episode {
  messages: Message[];
  /** The reply that holds the answer, as an index into `messages`. Null if there is none. */
  answerAt: number | null;
  ending: Ending;
  rejection?: string;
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
