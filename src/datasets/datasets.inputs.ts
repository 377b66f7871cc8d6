import { ID, InputType } from 'type-graphql';
import type { AnswerType } from '../../evaluators/answers/registry.ts';
import { NonNull, Nullable, OneOfInput } from '../platform/graphql/decorators.ts';
import { Visibility } from '../teams/named.ts';
import { AnswerTypeEnum } from './dataset.ts';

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

@OneOfInput('Where the examples come from.')
export class DatasetSourceInput {
  @Nullable(() => ID, 'A file that was sent to `POST /files`.')
  fileId?: string;

  @Nullable(() => [ExampleInput], 'The examples themselves.')
  examples?: ExampleInput[];
}

@InputType({ description: 'A dataset, or its next version.' })
export class ImportDatasetInput {
  @NonNull(() => String, 'Its name within your team.')
  name!: string;

  @NonNull(() => DatasetSourceInput, 'Its examples.')
  source!: DatasetSourceInput;

  @Nullable(() => AnswerTypeEnum, 'Worked out from the references when left out.')
  answerType?: AnswerType | null;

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
