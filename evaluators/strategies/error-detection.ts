import { type Detection, endWith } from '../conversation.ts';
import type { Question } from '../example.ts';
import { PAPER_ERROR_TYPES } from '../labels.ts';
import { TYPE_WORDS } from '../verdicts/read-verdict.ts';
import { openingMessages } from './prompt.ts';
import type { Strategy } from './strategy.ts';

export const ATTEMPT_TEMPLATE = 'Question: {{question}}\n\nAttempt:\n{{attempt}}';

export const TYPE_LIST = PAPER_ERROR_TYPES.map((type) => TYPE_WORDS[type]).join(', ');

export function detectionInstruction({ errorTypes, firstWrongStep }: Detection): string {
  return [
    "Check the attempt's answer and reasoning for errors, and say briefly what you find.",
    errorTypes && `If there are any, write "Error types:" and those that apply of: ${TYPE_LIST}.`,
    firstWrongStep && 'If there are any, write "First wrong step:" and its number.',
    'End with "Verdict: correct" or "Verdict: incorrect".',
  ]
    .filter(Boolean)
    .join(' ');
}

export function typeWordsOf({ attempt }: Question): string {
  return [...new Set(attempt?.errors?.map(({ type }) => TYPE_WORDS[type]))].join(', ');
}

/** A labelled attempt's labels, as the reply that the instruction asks for. */
function labelledReply(shot: Question, { errorTypes, firstWrongStep }: Detection): string {
  const { hasError, errors = [], firstWrongStep: step } = shot.attempt!;
  if (!hasError) return 'I find no error.\nVerdict: correct';
  return [
    ...errors.map(({ description }) => description),
    errorTypes && errors.length > 0 && `Error types: ${typeWordsOf(shot)}`,
    firstWrongStep && step && `First wrong step: ${step}`,
    'Verdict: incorrect',
  ]
    .filter(Boolean)
    .join('\n');
}

/** Says whether an attempt has an error, and optionally which types and where. */
export const errorDetection: Strategy<Detection> = {
  version: 1,
  temperature: 0,
  maxTokens: 1024,
  template: ATTEMPT_TEMPLATE,
  label: ({ errorTypes, firstWrongStep }) =>
    `error detection${errorTypes ? ', types' : ''}${firstWrongStep ? ', first wrong step' : ''}`,
  instruction: (_, options) => detectionInstruction(options),
  canShow: ({ attempt }) => attempt?.hasError !== undefined,
  async run({ asked, prompt, options, generate }) {
    const messages = openingMessages(prompt, asked, (shot) => labelledReply(shot, options));
    return { ...endWith(messages, await generate({ messages })), detection: options };
  },
};
