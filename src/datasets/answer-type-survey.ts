import type { AnswerType } from '../../evaluators/answers/registry.ts';
import type { AnyAnswerType } from '../../evaluators/example.ts';
import { fitsAnswerType } from '../../evaluators/score-episode.ts';
import { invalid, quote } from '../platform/errors.ts';
import type { Notice } from '../platform/graphql/notice.ts';
import { isPassage } from './content.ts';
import type { DatasetKind } from './dataset.ts';
import type { ExampleDraft } from './example-draft.ts';
import { Problems } from './problems.ts';

/** Arithmetic datasets such as ASDiv hold a few answers that are names or times. */
const MOSTLY_NUMBERS = 0.8;

const ONLY_BITS = {
  code: 'ONLY_0_AND_1',
  message:
    'Every reference is 0 or 1, and is scored as a number. If they mean no and yes, import with the answerType YES_NO.',
};

/** Watches the references go by, to check the answer type that was given or to work one out. */
export class AnswerTypeSurvey {
  readonly #misfits = new Map<AnswerType, Problems>();
  readonly #kinds = new Set<DatasetKind>();
  #unanswered = 0;
  #isBinary = true;
  #count = 0;
  hasTools = false;
  #withChoices = 0;

  /** `known` is the type of the dataset that the examples come from. */
  constructor(
    private readonly given: AnyAnswerType | null,
    private readonly known?: AnyAnswerType | null,
  ) {
    if (given === 'OPEN') return;
    for (const type of given ? [given] : (['YES_NO', 'NUMBER', 'CHOICE'] as const))
      this.#misfits.set(type, new Problems());
  }

  add({ where, content }: ExampleDraft): void {
    this.#kinds.add(isPassage(content) ? 'PASSAGES' : content.attempt ? 'ATTEMPTS' : 'QUESTIONS');
    if (isPassage(content)) return;
    this.hasTools ||= content.tools !== undefined;
    if (content.references.length === 0) {
      this.#unanswered++;
      return;
    }
    this.#count++;
    this.#isBinary &&= /^[01]$/.test(content.references[0]!);
    if (content.choices) this.#withChoices++;
    for (const [type, misfits] of this.#misfits) {
      const isRuledOut = !this.given && type !== 'NUMBER' && misfits.count > 0;
      if (isRuledOut || fitsAnswerType(type, content)) continue;
      misfits.add({ where, problem: content.references.map((reference) => quote(reference, 40)).join(', ') });
    }
  }

  get kind(): DatasetKind {
    if (this.#kinds.size > 1)
      throw invalid('source', `The source mixes ${[...this.#kinds].join(' and ')}. Import them apart.`);
    return [...this.#kinds][0]!;
  }

  /** Whether an example may lack references. */
  get isOpen(): boolean {
    return (this.given ?? this.known) === 'OPEN';
  }

  conclude(): { answerType: AnyAnswerType | null; notices: Notice[] } {
    if (this.kind === 'PASSAGES') return { answerType: null, notices: [] };
    if (this.given === 'OPEN' || this.isOpen || (this.#count === 0 && !this.given))
      return { answerType: 'OPEN', notices: [] };
    if (this.kind === 'QUESTIONS' && this.#unanswered > 0) {
      throw invalid(
        'answerType',
        `${this.#unanswered} examples have no reference answer. Add them, or give the answerType OPEN.`,
      );
    }
    if (!this.given && this.known)
      return { answerType: this.known, notices: this.known === 'NUMBER' ? this.#textNotices() : [] };
    // A model that is shown lettered options answers with a letter, which only CHOICE reads.
    const required = this.given ?? (this.#withChoices === this.#count ? 'CHOICE' : null);
    if (required) {
      const misfits = this.#misfits.get(required)!;
      if (misfits.count === 0) return { answerType: required, notices: [] };
      if (required === 'NUMBER' && this.#isMostlyNumbers())
        return { answerType: required, notices: this.#textNotices() };
      throw invalid(
        'answerType',
        `Some references are no ${required} answers (${misfits.toString()}). Mend them, or give another answerType.`,
      );
    }

    const exact = [...this.#misfits].find(
      ([type, misfits]) => misfits.count === 0 && (type !== 'YES_NO' || !this.#isBinary),
    );
    if (exact?.[0] === 'NUMBER' && this.#isBinary && this.#count > 2)
      return { answerType: 'NUMBER', notices: [ONLY_BITS] };
    if (exact) return { answerType: exact[0], notices: [] };
    return this.#isMostlyNumbers()
      ? { answerType: 'NUMBER', notices: this.#textNotices() }
      : { answerType: 'TEXT', notices: [] };
  }

  #isMostlyNumbers(): boolean {
    return this.#misfits.get('NUMBER')!.count <= (1 - MOSTLY_NUMBERS) * this.#count + 1e-9;
  }

  #textNotices(): Notice[] {
    const others = this.#misfits.get('NUMBER')!;
    const message = `${others.count} of ${this.#count} examples have a reference that is not one number, and are scored as TEXT (${others.toString()}).`;
    return others.count > 0 ? [{ code: 'SOME_TEXT_ANSWERS', message }] : [];
  }
}
