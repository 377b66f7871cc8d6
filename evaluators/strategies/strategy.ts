import type { Episode, Generate } from '../conversation.ts';
import type { AnyAnswerType, Question } from '../example.ts';
import type { Tool } from '../tools/tool.ts';
import type { Asked, Prompt } from './prompt.ts';

/** What a strategy is given for one example. It never sees the references. */
export interface Task<Options> {
  asked: Asked;
  answerType: AnyAnswerType;
  prompt: Prompt;
  options: Options;
  generate: Generate;
  tools: Tool[];
}

/** How a model is led through one example. */
export interface Strategy<Options = object> {
  /** Raised by any change to its default prompts or its steps, which makes it another leaderboard entry. */
  version: number;
  temperature: number;
  /** For each reply. A reasoning model gets more. */
  maxTokens: number;
  /** The user's message, if it is more than the question. */
  template?: string;
  /** Whether an example can serve as a shot. By default any but a failed attempt. */
  canShow?(this: void, shot: Question): boolean;
  label(options: Options): string;
  instruction(answerType: AnyAnswerType, options: Options): string;
  run(task: Task<Options>): Promise<Episode>;
}
