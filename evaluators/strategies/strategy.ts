import type { AnswerType } from '../answers/registry.ts';
import type { Episode, Generate } from '../conversation.ts';
import type { Asked, Prompt } from './prompt.ts';

/** What a strategy is given for one example. It never sees the references. */
export interface Task {
  asked: Asked;
  prompt: Prompt;
  generate: Generate;
}

/** How a model is led through one example. */
export interface Strategy {
  /** Raised by any change to its default prompts or its steps, which makes it another leaderboard entry. */
  version: number;
  label: string;
  temperature: number;
  /** For each reply. A reasoning model gets more. */
  maxTokens: number;
  instruction(answerType: AnswerType): string;
  run(task: Task): Promise<Episode>;
}
