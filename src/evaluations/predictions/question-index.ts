import { bareQuestion } from '../../../evaluators/bare-question.ts';

const LABEL = /^\s*\p{L}+:/u;

/** A dataset's questions, to tell which example a record is about. */
export class QuestionIndex {
  readonly #byPosition: string[] = [];
  readonly #positions = new Map<string, number[]>();

  add(position: number, question: string): void {
    const bare = bareQuestion(question);
    this.#byPosition[position] = bare;
    const positions = this.#positions.get(bare);
    if (positions) positions.push(position);
    else this.#positions.set(bare, [position]);
  }

  positionsOf(question: string): number[] {
    return this.#positions.get(bareQuestion(question)) ?? [];
  }

  /** Whether the text asks another example's question in place of this one's. A prompt's shots do not count. */
  isAnothers(position: number, text: string): boolean {
    const [own, bare] = [this.#byPosition[position]!, bareQuestion(text)];
    if (bare === own) return false;
    if (this.#positions.has(bare)) return true;
    if (bare.includes(own)) return false;
    return text.split('\n').some((line) => line.trim() !== '' && this.positionsOf(line.replace(LABEL, '')).length > 0);
  }
}
