import { ObjectType } from 'type-graphql';
import type { AnyAnswerType } from '../../evaluators/example.ts';
import { requireBetween } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { AnswerTypeSurvey } from './answer-type-survey.ts';
import { checkDraft } from './check-draft.ts';
import type { Content } from './content.ts';
import { AnswerTypeEnum } from './dataset.ts';
import { FieldMappingInput, type PreviewDatasetInput } from './datasets.inputs.ts';
import { ExampleContent } from './example.ts';
import { openSource } from './sources/open-source.ts';

const RECORDS_READ = 1000;

@ObjectType({ description: 'How a file is read.' })
class FileReading {
  @NonNull(() => String, 'Its format.')
  container!: string;

  @NonNull(() => String, 'The layout of its records.')
  shape!: string;

  @NonNull(() => [String], 'All of its columns.')
  columns!: string[];

  @NonNull(() => FieldMappingInput, 'Those in use.')
  mapping!: FieldMappingInput;
}

@ObjectType({ description: 'An example as it would be imported.' })
class ExamplePreview extends ExampleContent<Content> {
  @NonNull(() => String, 'Where it stands in its source, such as `line 12`.')
  where!: string;
}

@ObjectType({ description: 'A record that would make the import fail.' })
class BadRow {
  @NonNull(() => String, 'Where it stands in its source.')
  where!: string;

  @NonNull(() => String, 'What is wrong with it.')
  problem!: string;
}

@ObjectType({ description: `What an import would read, judged from its first ${RECORDS_READ} records.` })
export class DatasetPreview {
  @Nullable(() => FileReading, 'Null unless the source is a file.')
  file?: FileReading;

  @Nullable(() => AnswerTypeEnum, 'Null if no record makes an example.')
  answerType!: AnyAnswerType | null;

  @NonNull(() => [ExamplePreview], 'The first examples.')
  examples!: ExamplePreview[];

  @NonNull(() => [BadRow], 'The bad ones among the records that were read.')
  badRows!: BadRow[];
}

export async function previewDataset(context: TeamContext, input: PreviewDatasetInput): Promise<DatasetPreview> {
  requireBetween('first', input.first, 1, RECORDS_READ);
  const source = await openSource(context, input);
  const survey = new AnswerTypeSurvey(input.answerType ?? null, source.answerType);
  const examples: ExamplePreview[] = [];
  const badRows: BadRow[] = [];
  for await (const drafts of source.batches) {
    for (const draft of drafts
      .slice(0, RECORDS_READ - examples.length - badRows.length)
      .map((each) => checkDraft(each, survey.isOpen))) {
      if ('problem' in draft) {
        badRows.push(draft);
        continue;
      }
      const { where, key, content, tags } = draft;
      survey.add(draft);
      examples.push(
        Object.assign(new ExamplePreview(), { where, key: key ?? String(examples.length), content, tagValues: tags }),
      );
    }
    if (examples.length + badRows.length >= RECORDS_READ) break;
  }
  const answerType = examples.length > 0 ? survey.conclude().answerType : null;
  return { file: source.file, answerType, examples: examples.slice(0, input.first), badRows };
}
