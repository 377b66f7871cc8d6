import { bareQuestion } from '../bare-question.ts';
import type { Message } from '../conversation.ts';
import type { AnyAnswerType, Question } from '../example.ts';

/** What a model is shown of a question. */
export type Asked = Pick<Question, 'question' | 'choices'> & {
  /** Those of the attempt that is to be judged or refined. */
  steps?: string[];
};

/** Leaves out every label. */
export function askedOf({ question, choices, attempt }: Question): Asked {
  return { question, choices, steps: attempt?.steps };
}

/** A prompt with nothing left to default or to look up. */
export interface Prompt {
  /** The system message; none when empty. */
  instruction: string;
  template: string;
  shotCount: number;
  /** May hold one more than `shotCount`, to stand in for a shot that is the question being asked. */
  shots: Question[];
}

export const DEFAULT_TEMPLATE = '{{question}}';

const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/g;

/** How to word the answer, so that it can be read. */
export const ANSWER_FORMS: Record<AnyAnswerType, string> = {
  OPEN: 'a complete reply to the request',
  NUMBER: '"The answer is" followed by the number',
  YES_NO: '"The answer is yes" or "The answer is no"',
  TEXT: '"The answer is" followed by a few words',
  CHOICE: '"The answer is" followed by the letter of the right option',
};

function placeholdersIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].map((match) => match[1]!);
}

/** A template needs the placeholders of the strategy's own, and may also place the choices. */
export function templateProblem(template: string, standard: string): string | null {
  const [names, needed] = [placeholdersIn(template), placeholdersIn(standard)];
  const unknown = names.find((name) => name !== 'choices' && !needed.includes(name));
  if (unknown)
    return `The template has {{${unknown}}}, but only {{${[...needed, 'choices'].join('}}, {{')}}} are filled in.`;
  const missing = needed.find((name) => !names.includes(name));
  return missing ? `The template needs {{${missing}}}, or the model would not see it.` : null;
}

/** Options that the template gives no place follow the question. */
export function render(template: string, { question, choices, steps = [] }: Asked): string {
  const options = (choices ?? []).map((choice, index) => `${String.fromCharCode(65 + index)}. ${choice}`).join('\n');
  const follows = options && !/\{\{\s*choices\s*\}\}/.test(template);
  return template.replace(PLACEHOLDER, (_, name: string) => {
    if (name === 'choices') return options;
    if (name === 'attempt') return steps.map((step, index) => `Step ${index + 1}: ${step}`).join('\n');
    return follows ? `${question}\n${options}` : question;
  });
}

const bareShots = new WeakMap<Prompt, string[]>();

/** The shots for one question: never that question itself, nor a duplicate of it. */
export function shotsFor(prompt: Prompt, { question }: Asked): Question[] {
  if (prompt.shots.length === 0) return [];
  const known = bareShots.get(prompt) ?? prompt.shots.map((shot) => bareQuestion(shot.question));
  bareShots.set(prompt, known);
  const bare = bareQuestion(question);
  return prompt.shots.filter((_, index) => known[index] !== bare).slice(0, prompt.shotCount);
}

/** The instruction, the shots as earlier turns, and the question. */
export function openingMessages(prompt: Prompt, asked: Asked, replyTo: (shot: Question) => string): Message[] {
  const messages: Message[] = prompt.instruction ? [{ role: 'SYSTEM', content: prompt.instruction }] : [];
  for (const shot of shotsFor(prompt, asked)) {
    messages.push({ role: 'USER', content: render(prompt.template, askedOf(shot)), isShot: true });
    messages.push({ role: 'ASSISTANT', content: replyTo(shot), isShot: true });
  }
  messages.push({ role: 'USER', content: render(prompt.template, asked) });
  return messages;
}

export function answerSentence({ references, attempt }: Question): string {
  return references.length > 0 ? `The answer is ${references[0]}.` : (attempt?.steps.join('\n') ?? '');
}
