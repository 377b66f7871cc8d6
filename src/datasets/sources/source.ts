import type { AnyAnswerType } from '../../../evaluators/example.ts';
import type { Notice } from '../../platform/graphql/notice.ts';
import type { DraftBatches } from '../example-draft.ts';
import type { ExampleFile } from '../shapes/read-examples.ts';

/** Examples from anywhere, ready to be previewed or stored. */
export interface ExampleSource {
  batches: DraftBatches;
  /** The type that its examples are known to have, as those of a stored dataset are. */
  answerType?: AnyAnswerType | null;
  /** Keys that a caller typed are theirs to mend; others may repeat, and then positions stand in. */
  refusesRepeatedKeys?: boolean;
  /** Read once the batches have ended. */
  notices?: () => Notice[];
  /** Some of it comes from a dataset that hides its labels. */
  hasHiddenLabels?: boolean;
  /** Kept with the dataset. */
  origin?: object;
  /** How it was read, if it is a file. */
  file?: Omit<ExampleFile, 'batches'>;
}
