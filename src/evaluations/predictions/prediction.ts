import type { BadRecord } from '../../datasets/example-draft.ts';

/** A reply that was made elsewhere. */
export interface Prediction {
  /** Where it stands in its source, for messages. */
  where: string;
  key: string;
  output: string;
  truncated: boolean;
}

export type PredictionBatches = AsyncIterable<(Prediction | BadRecord)[]> | Iterable<(Prediction | BadRecord)[]>;
