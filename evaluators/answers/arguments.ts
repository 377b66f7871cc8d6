import { scorers } from './registry.ts';

/** Checks what the types promise, for a caller in plain JavaScript. */
export function assertScorable(answerType: unknown, reply: unknown, question: unknown): void {
  if (typeof answerType !== 'string' || !Object.hasOwn(scorers, answerType)) {
    throw new TypeError(`Unknown answer type "${String(answerType)}". Use one of ${Object.keys(scorers).join(', ')}.`);
  }
  if (typeof fieldOf(reply, 'text') !== 'string') {
    throw new TypeError('The reply must be an object such as { text: "18", truncated: false }.');
  }
  if (typeof fieldOf(question, 'question') !== 'string') {
    throw new TypeError('The question must be an object such as { question: "What is 9 × 2?", references: ["18"] }.');
  }
  if (!isStringList(fieldOf(question, 'references'))) {
    throw new TypeError('The references must be an array of strings, such as ["18"].');
  }
  if (!isStringList(fieldOf(question, 'choices') ?? []))
    throw new TypeError('The choices must be an array of strings.');
}

function fieldOf(value: unknown, name: string): unknown {
  return (value as Record<string, unknown> | null | undefined)?.[name];
}

function isStringList(value: unknown): boolean {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}
