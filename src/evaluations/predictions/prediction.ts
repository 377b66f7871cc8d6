import type { BadRecord } from '../../datasets/example-draft.ts';
import type { VerdictInput } from './predictions.inputs.ts';

/** A reply or a verdict that was made elsewhere, as its source gives it. With neither, its example has none. */
export interface Prediction {
  /** Where it stands in its source, for messages. */
  where: string;
  /** Untrimmed. Empty if there is none. */
  key: string;
  /** Empty if there is none. */
  question: string;
  output: string | null;
  truncated: boolean;
  verdict: VerdictInput | null;
}

export interface Predictions {
  /** What tells each one's example. */
  matchBy: 'key' | 'question' | 'order';
  hasQuestions: boolean;
  /** Those that look like a part of a verdict, but have no name that is read. */
  unreadColumns: string[];
  batches: AsyncIterable<(Prediction | BadRecord)[]> | Iterable<(Prediction | BadRecord)[]>;
}
