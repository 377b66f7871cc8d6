import type { AnyAnswerType } from '../../../evaluators/example.ts';
import type { DatasetKind } from '../dataset.ts';
import { nameKey } from '../shapes/columns.ts';
import { headerTest, QUESTION_NAMES } from '../shapes/usual-names.ts';
import { chat } from './chat.ts';
import { bigBenchMistake, processBench } from './labelled-steps.ts';
import type { Layout } from './layout.ts';
import { nat } from './nat.ts';
import { openQuestions } from './open-questions.ts';
import { exportedPassages, passages, questionPassages } from './passages.ts';
import { richFeedback } from './rich-feedback.ts';
import { toolbench } from './toolbench.ts';

/** The first that fits a file reads it. */
const layouts: Layout[] = [
  exportedPassages,
  nat,
  richFeedback,
  processBench,
  bigBenchMistake,
  toolbench,
  chat,
  questionPassages,
  passages,
];

export interface Wanted {
  kind?: DatasetKind | null;
  answerType?: AnyAnswerType | null;
}

const hasQuestionsAndAnswers = headerTest({});

/** Null for a file of questions and answers in columns, which `shapes` reads. */
export function layoutOf(columns: string[], { kind, answerType }: Wanted): Layout | null {
  const present = new Set(columns.map(nameKey));
  const has = (name: string): boolean => present.has(nameKey(name));
  const couldBeQuestions = (kind ?? 'QUESTIONS') === 'QUESTIONS' && hasQuestionsAndAnswers(columns);
  return (
    [...layouts, ...(answerType === 'OPEN' ? [openQuestions] : [])].find((layout) => {
      if ((kind && layout.kind !== kind) || (layout.yieldsToQuestions && couldBeQuestions)) return false;
      // Unasked, a file is taken for a corpus only if it has nothing like a question or an answer.
      if (!kind && layout.kind === 'PASSAGES' && [...QUESTION_NAMES, 'answer', 'label'].some(has)) return false;
      return layout.columns.some((names) => names.every(has));
    }) ?? null
  );
}
