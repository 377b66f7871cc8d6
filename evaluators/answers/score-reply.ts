import type { Question } from '../example.ts';
import { assertScorable } from './arguments.ts';
import { afterRetraction, overturningRecheck } from './corrections.ts';
import { jsonStatement } from './json-reply.ts';
import { splitReasoning } from './reasoning.ts';
import { type AnswerType, scorers } from './registry.ts';
import { cutRunOn } from './run-on.ts';
import type { Asked, Reading, Scorer } from './scorer.ts';
import { findStatements } from './statements.ts';

/** REJECTED is the service's to set, when an endpoint refuses the request. */
export type Outcome = 'CORRECT' | 'INCORRECT' | 'NO_ANSWER' | 'TRUNCATED' | 'REJECTED';

export interface Score {
  outcome: Outcome;
  /** What was extracted, shortened for display where it is very long. */
  answer: string | null;
  /** Token F1 for TEXT, else 1 or 0. */
  f1: number;
}

const MAX_ANSWER_LENGTH = 500;

/** Extracts a reply's answer and grades it. `truncated` says that the token limit cut the reply. */
export function scoreReply(
  answerType: AnswerType,
  reply: { text: string; truncated: boolean },
  question: Question,
): Score {
  assertScorable(answerType, reply, question);
  const scorer = scorers[answerType];
  const asked: Asked = { question: question.question, choices: question.choices };
  // PostgreSQL cannot store a NUL, so none may reach the answer.
  const { text, ranOn } = cutRunOn(splitReasoning(reply.text.replaceAll('\0', ' ')).text, asked.question);
  const truncated = reply.truncated && !ranOn;

  const answer = extract(scorer, text, truncated, asked);
  if (typeof answer !== 'string') return { outcome: truncated ? 'TRUNCATED' : 'NO_ANSWER', answer: null, f1: 0 };

  const { correct, f1 } = scorer.grade(answer, question);
  return { outcome: correct ? 'CORRECT' : 'INCORRECT', answer: shorten(answer), f1 };
}

function extract(scorer: Scorer, text: string, truncated: boolean, asked: Asked): Reading {
  const readBare = (part: string): Reading => (truncated ? null : scorer.readBare(part, asked));
  for (const statement of findStatements(text, truncated).reverse()) {
    const reading = scorer.readStated(statement, asked);
    if (reading === null) continue;
    const rest = text.slice(statement.start);
    const correction = afterRetraction(rest);
    if (correction !== null) return readBare(correction);
    const recheck = typeof reading === 'string' ? overturningRecheck(rest, reading) : null;
    if (recheck === null) return reading;
    return truncated ? null : (readBare(recheck) ?? reading);
  }
  const field = jsonStatement(text);
  return (field && scorer.readStated(field, asked)) ?? readBare(afterRetraction(text) ?? text);
}

function shorten(answer: string): string {
  return (answer.length > MAX_ANSWER_LENGTH ? `${answer.slice(0, MAX_ANSWER_LENGTH - 1)}…` : answer).toWellFormed();
}
