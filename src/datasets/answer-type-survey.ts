import type { AnswerType } from '../../evaluators/answers/registry.ts';
import { fitsAnswerType } from '../../evaluators/score-episode.ts';
import { invalid, quote } from '../platform/errors.ts';
import type { Notice } from '../platform/graphql/notice.ts';
import type { ExampleDraft } from './example-draft.ts';
import { Problems } from './problems.ts';

/** Arithmetic datasets such as ASDiv hold a few answers that are names or times. */
const MOSTLY_NUMBERS = 0.8;

/** Watches the references go by, to check the answer type that was given or to work one out. */
export class AnswerTypeSurvey {
  readonly #misfits = new Map<AnswerType, Problems>();
  #count = 0;
  #withChoices = 0;

  /** `known` is the type of the dataset that the examples come from. */
  constructor(
    private readonly given: AnswerType | null,
    private readonly known?: AnswerType,
  ) {
    for (const type of given ? [given] : (['YES_NO', 'NUMBER', 'CHOICE'] as const))
      this.#misfits.set(type, new Problems());
  }

  add({ where, content }: ExampleDraft): void {
    this.#count++;
    if (content.choices) this.#withChoices++;
    for (const [type, misfits] of this.#misfits) {
      const isRuledOut = !this.given && type !== 'NUMBER' && misfits.count > 0;
      if (isRuledOut || fitsAnswerType(type, content)) continue;
      misfits.add({ where, problem: content.references.map((reference) => quote(reference, 40)).join(', ') });
    }
  }

  conclude(): { answerType: AnswerType; notices: Notice[] } {
    if (!this.given && this.known)
      return { answerType: this.known, notices: this.known === 'NUMBER' ? this.#textNotices() : [] };
    // A model that is shown lettered options answers with a letter, which only CHOICE reads.
    const required = this.given ?? (this.#withChoices === this.#count ? 'CHOICE' : null);
    if (required) {
      const misfits = this.#misfits.get(required)!;
      if (misfits.count === 0) return { answerType: required, notices: [] };
      throw invalid(
        'answerType',
        `Some references are no ${required} answers (${misfits.toString()}). Mend them, or give another answerType.`,
      );
    }

    const exact = [...this.#misfits].find(([, misfits]) => misfits.count === 0);
    if (exact) return { answerType: exact[0], notices: [] };
    const isMostlyNumbers = this.#misfits.get('NUMBER')!.count <= (1 - MOSTLY_NUMBERS) * this.#count + 1e-9;
    return isMostlyNumbers
      ? { answerType: 'NUMBER', notices: this.#textNotices() }
      : { answerType: 'TEXT', notices: [] };
  }

  #textNotices(): Notice[] {
    const others = this.#misfits.get('NUMBER')!;
    const message = `${others.count} of ${this.#count} examples have a reference that is not one number, and are scored as TEXT (${others.toString()}).`;
    return others.count > 0 ? [{ code: 'SOME_TEXT_ANSWERS', message }] : [];
  }
}
