import { Float, ID, InputType, Int, ObjectType } from 'type-graphql';
import type { AnyAnswerType } from '../../evaluators/example.ts';
import { defineEnum, NonNull, Nullable, OneOfInput } from '../platform/graphql/decorators.ts';
import { Visibility } from '../teams/named.ts';
import { AnswerTypeEnum, DatasetKind } from './dataset.ts';

@InputType({ description: 'A property of an example.' })
export class TagInput {
  @NonNull(() => String, 'What it tells, such as `grade`.')
  name!: string;

  @NonNull(() => String, 'Its value.')
  value!: string;
}

@InputType({ description: 'One question.' })
export class ExampleInput {
  @Nullable(() => String, 'Unique within the dataset. By default its position from 0.')
  key?: string | null;

  @NonNull(() => String, 'What is asked.')
  question!: string;

  @NonNull(() => [String], 'The accepted answers.')
  references!: string[];

  @Nullable(() => [String], 'The options of a multiple-choice question, lettered from A.')
  choices?: string[] | null;

  @Nullable(() => String, 'The working that leads to the answer, for use as a shot.')
  solution?: string | null;

  @Nullable(() => [TagInput], 'Its tags.')
  tags?: TagInput[] | null;
}

@InputType({ description: 'A file of a dataset on Hugging Face.' })
export class HubFileInput {
  @NonNull(() => String, 'Such as `openai/gsm8k`.')
  repository!: string;

  @NonNull(() => String, "The file's path there, such as `main/test-00000-of-00001.parquet`.")
  file!: string;

  @Nullable(() => String, 'A branch, tag or commit; `main` by default.')
  revision?: string | null;

  @Nullable(() => String, 'For a gated or private dataset. It is not kept.')
  token?: string | null;
}

@InputType({ description: 'A stretch of a seeded shuffle. Under one seed, 0 to 0.8 and 0.8 to 1 share no question.' })
export class SplitInput {
  @NonNull(() => Float, 'Where it starts, as a share of the examples.', 0)
  from!: number;

  @NonNull(() => Float, 'Where it ends.', 1)
  to!: number;

  @NonNull(() => Int, 'Seeds the shuffle.', 0)
  seed!: number;
}

@InputType({
  description: 'The examples of these datasets together: split, filtered, and less excluded questions.',
})
export class DerivedSourceInput {
  @NonNull(() => [ID], 'Merged in this order.')
  datasetIds!: string[];

  @Nullable(() => [String], 'Keep only the examples with these keys.')
  keys?: string[] | null;

  @Nullable(() => [TagInput], 'Keep only the examples that have, for each name here, one of its values here.')
  tags?: TagInput[] | null;

  @Nullable(
    () => [ID],
    'Leave out any question that stands in one of these, whatever its case, spacing and punctuation.',
  )
  excludeDatasetIds?: string[] | null;

  @Nullable(() => SplitInput, 'Keep only this part of the merged examples.')
  split?: SplitInput | null;
}

@OneOfInput('Where the examples come from.')
export class DatasetSourceInput {
  @Nullable(() => ID, 'A file that was sent to `POST /files`.')
  fileId?: string;

  @Nullable(() => [ExampleInput], 'The examples themselves.')
  examples?: ExampleInput[];

  @Nullable(() => String, 'A benchmark that `catalog` lists.')
  catalogName?: string;

  @Nullable(() => HubFileInput, 'A file of a dataset on Hugging Face.')
  hub?: HubFileInput;

  @Nullable(() => DerivedSourceInput, 'Examples of other datasets.')
  derived?: DerivedSourceInput;
}

@InputType({
  description:
    'Columns, or dotted paths into them. What is left out is found by its usual names; an empty value turns it off.',
})
@ObjectType('FieldMapping', { description: 'The columns that each part of an example is read from.' })
export class FieldMappingInput {
  @Nullable(() => [String], 'Joined in this order.')
  question?: string[] | null;

  @Nullable(() => String, 'The accepted answers.')
  references?: string | null;

  @Nullable(() => String, "The row's id.")
  key?: string | null;

  @Nullable(() => String, 'The working.')
  solution?: string | null;

  @Nullable(() => [String], 'One column that lists the options, or one column for each.')
  choices?: string[] | null;

  @Nullable(() => [String], 'The columns to keep as tags.')
  tags?: string[] | null;
}

export const DecimalMark = defineEnum('DecimalMark', 'What comes before the decimals of a number.', {
  POINT: '`1,234.5`',
  COMMA: '`1.234,5`',
});

@InputType()
export abstract class ReadingInput {
  @NonNull(() => DatasetSourceInput, 'Where the examples come from.')
  source!: DatasetSourceInput;

  @Nullable(() => AnswerTypeEnum, 'Worked out from the references when left out.')
  answerType?: AnyAnswerType | null;

  @Nullable(
    () => DatasetKind,
    'What to read from a file, if not what it mainly holds: PASSAGES takes the paragraphs or facts of a question file.',
  )
  kind?: DatasetKind | null;

  @Nullable(() => ID, 'Where attempts name their question only by id.')
  questionsDatasetId?: string | null;

  @Nullable(() => FieldMappingInput, 'For a file whose columns do not have the usual names.')
  mapping?: FieldMappingInput | null;

  @Nullable(() => String, 'The sheet of a workbook, or the list in a JSON object, where there are several.')
  sheet?: string | null;

  @Nullable(() => DecimalMark, 'For a file whose numbers leave it in doubt.')
  decimalMark?: keyof typeof DecimalMark | null;
}

@InputType({ description: 'A source to look at before importing it.' })
export class PreviewDatasetInput extends ReadingInput {
  @NonNull(() => Int, 'How many examples to show.', 10)
  first!: number;
}

@InputType({ description: 'A dataset, or its next version.' })
export class ImportDatasetInput extends ReadingInput {
  @NonNull(() => String, 'Its name within your team.')
  name!: string;

  @NonNull(
    () => Boolean,
    'Other teams see the questions and attempts but no label, and can be scored on it only through a challenge.',
    false,
  )
  hideLabels?: boolean;

  @NonNull(() => Visibility, 'Who may see this version.', 'PRIVATE')
  visibility!: Visibility;
}

@InputType({ description: 'Changes to a dataset. What is left out stays.' })
export class UpdateDatasetInput {
  @NonNull(() => ID, 'One of your datasets.')
  id!: string;

  @Nullable(() => String, 'A new name for all of its versions.')
  name?: string | null;

  @Nullable(() => Visibility, 'Who may see this version.')
  visibility?: Visibility | null;
}

@InputType({ description: 'A dataset version to delete.' })
export class DeleteDatasetInput {
  @NonNull(() => ID, 'One of your datasets.')
  id!: string;
}
