import { Float, ID, InputType, Int } from 'type-graphql';
import type { ErrorType } from '../../../evaluators/labels.ts';
import { ErrorTypeEnum } from '../../datasets/attempt.ts';
import { DecimalMark } from '../../datasets/datasets.inputs.ts';
import { NonNull, Nullable, OneOfInput } from '../../platform/graphql/decorators.ts';

@InputType({ description: "A judgment of one attempt's reasoning." })
export class VerdictInput {
  @NonNull(() => Boolean, 'Whether the reasoning has an error.')
  hasError!: boolean;

  @Nullable(() => Float, 'How likely an error is, from 0 to 1. Give it in every verdict or in none.')
  errorProbability?: number | null;

  @Nullable(() => Int, "The first wrong one of the attempt's `steps`, counted from `firstStepIs`. Only with an error.")
  firstWrongStep?: number | null;

  @Nullable(() => [ErrorTypeEnum], 'What is wrong. Only with an error.')
  errorTypes?: ErrorType[] | null;
}

@InputType({ description: "A model's `output` or `verdict` for one example. With neither, it counts as missing." })
export class PredictionInput {
  @NonNull(() => String, "The example's `key`.")
  exampleKey!: string;

  @Nullable(() => String, "The model's whole reply, which is read as a live reply would be.")
  output?: string | null;

  @Nullable(() => VerdictInput, 'In place of `output`, for a dataset of ATTEMPTS.')
  verdict?: VerdictInput | null;

  @NonNull(() => Boolean, 'Whether the token limit cut the reply off.', false)
  truncated!: boolean;
}

@OneOfInput('Where predictions come from.')
export class PredictionSourceInput {
  @Nullable(() => ID, 'A file that was sent to `POST /files`, with an output or a verdict in each record.')
  fileId?: string;

  @Nullable(() => [PredictionInput], 'The predictions themselves.')
  predictions?: PredictionInput[];
}

@InputType({ description: 'Columns, or dotted paths into them, for a file that does not use the usual names.' })
export class PredictionMappingInput {
  @Nullable(() => String, 'The key of the example. With "", records are matched by question, or else by order.')
  key?: string | null;

  @Nullable(() => String, 'The question, which checks the key or stands in for it. With "", none is read.')
  question?: string | null;

  @Nullable(() => String, 'The reply of the model. With "", only verdicts are read.')
  output?: string | null;

  @Nullable(() => String, 'The sheet of a workbook, or the list in a JSON object, where there are several.')
  sheet?: string | null;

  @Nullable(() => DecimalMark, 'For outputs that are just a number, where the file leaves it in doubt.')
  decimalMark?: keyof typeof DecimalMark | null;
}

/** Predictions, and how to read them. */
@InputType()
export abstract class PredictionReading {
  @NonNull(() => PredictionSourceInput, 'The outputs or verdicts. An example without one counts as NO_ANSWER.')
  source!: PredictionSourceInput;

  @Nullable(() => PredictionMappingInput, 'How to read the file.')
  mapping?: PredictionMappingInput | null;

  @NonNull(() => Int, "The number that your verdicts give an attempt's first step: 0 or 1.", 1)
  firstStepIs!: number;
}

@InputType({ description: 'Outputs or verdicts that were made elsewhere.' })
export class SubmitPredictionsInput extends PredictionReading {
  @NonNull(() => ID, 'One of your datasets, or a public one.')
  datasetId!: string;

  @NonNull(() => ID, 'One of your models.')
  modelId!: string;

  @Nullable(() => String, 'Repeating the mutation with the same key returns the same evaluation.')
  idempotencyKey?: string | null;
}
