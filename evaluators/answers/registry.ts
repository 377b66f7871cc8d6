import { choiceScorer } from './choice.ts';
import { numberScorer } from './number.ts';
import type { Scorer } from './scorer.ts';
import { textScorer } from './text.ts';
import { yesNoScorer } from './yes-no.ts';

export type AnswerType = 'NUMBER' | 'YES_NO' | 'TEXT' | 'CHOICE';

export const scorers: Record<AnswerType, Scorer> = {
  NUMBER: numberScorer,
  YES_NO: yesNoScorer,
  TEXT: textScorer,
  CHOICE: choiceScorer,
};
