import { hash } from 'node:crypto';
import { bareQuestion } from '../../../evaluators/bare-question.ts';
import { indexInSorted } from '../../platform/sorted.ts';
import { type Content, isPassage } from '../content.ts';
import type { BadRecord } from '../example-draft.ts';

type Batch = ({ content: Content } | BadRecord)[];

/** 52 bits that are equal for the same question in any release's wording, and differ from salt to salt. */
export function questionHash(content: Content, salt = 0): number {
  const { question, choices = [] } = isPassage(content) ? { question: content.text } : content;
  // "Which of these is true?" is another question with other options, but not with the same ones in another order.
  const options = choices.map(bareQuestion).sort().join('\n');
  return parseInt(hash('sha1', `${salt}\n${bareQuestion(question)}\n${options}`).slice(0, 13), 16);
}

/** Tells whether a question stands in some datasets, at eight bytes for each of theirs. */
export class QuestionSet {
  private constructor(private readonly hashes: Float64Array) {}

  static async of(sources: (AsyncIterable<Batch> | Iterable<Batch>)[]): Promise<QuestionSet> {
    return new QuestionSet(await sortedHashes(sources));
  }

  has(question: Content): boolean {
    return this.hashes.length > 0 && indexInSorted(this.hashes, questionHash(question)) >= 0;
  }
}

export async function sortedHashes(
  sources: (AsyncIterable<Batch> | Iterable<Batch>)[],
  salt = 0,
): Promise<Float64Array> {
  const hashes: number[] = [];
  for (const source of sources) {
    for await (const batch of source)
      for (const item of batch) if ('content' in item) hashes.push(questionHash(item.content, salt));
  }
  return Float64Array.from(hashes).sort();
}
