import type { Dataset } from '../../datasets/dataset.ts';
import { Problems } from '../../datasets/problems.ts';
import { UserError } from '../../platform/errors.ts';

/** What to do about each kind of fault, in the order in which they are reported. */
const ADVICE = {
  BAD_ROWS: () => 'Mend these and try again',
  UNKNOWN_KEYS: (name: string) =>
    `Use the keys that ${name} gives its examples, as in its export. It has none of these`,
  UNKNOWN_QUESTIONS: (name: string) =>
    `The file has no keys, so each question must be that of one example of ${name}. Add the keys, or set ` +
    'mapping.key and mapping.question to "" to match by order. These match none or several',
  MISALIGNED: (name: string) =>
    `Use the keys that ${name} gives its examples, or set mapping.key to "" to match by question. ` +
    "These have one example's key and another's question",
  REPEATED_KEYS: () => 'Give one prediction for each example. These come a second time',
};
type Code = keyof typeof ADVICE;

/** Gathers the faulty records of one submission. */
export class Refusals {
  readonly #problems = new Map<Code, Problems>();

  add(code: Code, where: string, problem: string): null {
    const problems = this.#problems.get(code) ?? new Problems();
    this.#problems.set(code, problems);
    problems.add({ where, problem });
    return null;
  }

  /** Throws for the first kind of fault that was found. */
  requireNone({ name }: Dataset, postscript: string): void {
    for (const code of Object.keys(ADVICE) as Code[]) {
      const problems = this.#problems.get(code);
      if (problems) throw refusal(code, `${ADVICE[code](name)}: ${problems.toString()}.${postscript}`);
    }
  }
}

export function refusal(code: string, message: string): UserError {
  return new UserError(code, `Nothing was scored. ${message}`, ['input', 'source']);
}
