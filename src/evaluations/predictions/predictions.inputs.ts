import { ID, InputType } from 'type-graphql';
import { NonNull, Nullable, OneOfInput } from '../../platform/graphql/decorators.ts';

@InputType({ description: "A model's reply to one example." })
export class PredictionInput {
  @NonNull(() => String, "The example's `key`.")
  exampleKey!: string;

  @Nullable(() => String, "The model's whole reply, which is read as a live reply would be.")
  output?: string | null;

  @NonNull(() => Boolean, 'Whether the token limit cut the reply off.', false)
  truncated!: boolean;
}

@OneOfInput('Where predictions come from.')
export class PredictionSourceInput {
  @Nullable(() => ID, 'A file that was sent to `POST /files`, with a key and an output in each record.')
  fileId?: string;

  @Nullable(() => [PredictionInput], 'The predictions themselves.')
  predictions?: PredictionInput[];
}

@InputType({ description: 'Columns, or dotted paths into them, for a file that does not use the usual names.' })
export class PredictionMappingInput {
  @Nullable(() => String, "The example's key.")
  key?: string | null;

  @Nullable(() => String, "The model's reply.")
  output?: string | null;

  @Nullable(() => String, 'The sheet of a workbook, or the list in a JSON object, where there are several.')
  sheet?: string | null;
}

@InputType({ description: 'Outputs that were made elsewhere.' })
export class SubmitPredictionsInput {
  @NonNull(() => ID, 'One of your datasets, or a public one.')
  datasetId!: string;

  @NonNull(() => ID, 'One of your models.')
  modelId!: string;

  @NonNull(() => PredictionSourceInput, 'The outputs. An example without one counts as NO_ANSWER.')
  source!: PredictionSourceInput;

  @Nullable(() => PredictionMappingInput, 'How to read the file.')
  mapping?: PredictionMappingInput | null;

  @Nullable(() => String, 'Repeating the mutation with the same key returns the same evaluation.')
  idempotencyKey?: string | null;
}
