import { Int, ObjectType } from 'type-graphql';
import { Column, Entity } from 'typeorm';
import type { AnyAnswerType } from '../../evaluators/example.ts';
import type { ErrorType } from '../../evaluators/labels.ts';
import type { Totals } from '../../evaluators/metrics/totals.ts';
import { invalid } from '../platform/errors.ts';
import type { Context } from '../platform/graphql/context.ts';
import { defineEnum, NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { Node } from '../platform/graphql/node.ts';
import type { Notice } from '../platform/graphql/notice.ts';
import { Named, Scope } from '../teams/named.ts';

export const DATASET_PREFIX = 'dataset';

export const DatasetKind = defineEnum('DatasetKind', 'What the examples of a dataset are.', {
  QUESTIONS: 'Questions to be answered.',
  ATTEMPTS: "A model's tries at questions, to be judged and trained on.",
  PASSAGES: 'Texts to be searched.',
});
export type DatasetKind = keyof typeof DatasetKind;

export const AnswerTypeEnum = defineEnum<AnyAnswerType>('AnswerType', 'How answers are read and compared.', {
  NUMBER: 'As exact rational numbers.',
  YES_NO: 'As yes or no, true or false, plausible or implausible.',
  TEXT: "By HotpotQA's exact match and token F1.",
  CHOICE: "By an option's letter or its text.",
  OPEN: 'By a judge model.',
});

@ObjectType({ description: 'One value of one tag, and how many examples have it.' })
export class TagCount {
  @NonNull(() => String, "The tag's name.")
  name!: string;

  @NonNull(() => String, 'The value.')
  value!: string;

  @NonNull(() => Int, 'The examples that have it.')
  count!: number;
}

export interface TrajectoryFigures {
  episodes: number;
  modelTurns: number;
  metrics: ReturnType<Totals['metrics']>;
  tallies: Record<string, number>;
}

/** What is worked out once, when a dataset of attempts is stored. */
export interface AttemptStatistics {
  /** Null unless some attempts are an agent's. */
  trajectories: TrajectoryFigures | null;
  /** The attempts of which it is known whether they have an error. */
  labelled: number;
  /** Where only some are. */
  labelledPositions: number[] | null;
  withoutReferences: number;
  errorFree: number;
  errorTypes: Partial<Record<ErrorType, number>>;
}

@Entity('dataset')
@ObjectType({
  implements: Node,
  description: 'One immutable version. Importing other content under the same name makes the next version.',
})
export class Dataset extends Named {
  @Column('integer')
  @NonNull(() => Int, 'Counted from 1.')
  version!: number;

  @Column('text')
  digest!: string;

  @Column('text')
  @NonNull(() => DatasetKind, 'What its examples are.')
  kind!: DatasetKind;

  @Column('text', { nullable: true })
  @Nullable(() => AnswerTypeEnum, 'How answers to its questions are scored. Null for PASSAGES.')
  answerType!: AnyAnswerType | null;

  @Column('boolean')
  @NonNull(
    () => Boolean,
    'Other teams see its questions and attempts but no label, and can be scored on it only through a challenge.',
  )
  hidesLabels!: boolean;

  /** What it was made from: a file's digest, other datasets, evaluations. */
  @Column('json', { nullable: true })
  origin!: object | null;

  @Column('json', { select: false })
  tagCounts!: TagCount[];

  /** Whether any example declares tools. */
  @Column('boolean')
  hasTools!: boolean;

  @Column('json', { nullable: true })
  statistics!: AttemptStatistics | null;

  @Column('integer')
  @NonNull(() => Int, 'How many examples it has.')
  exampleCount!: number;

  @Column('json')
  notices!: Notice[];
}

export const datasetScope = new Scope(Dataset, 'dataset');

/** A dataset whose examples are questions, with or without attempts. */
export type QuestionDataset = Dataset & { answerType: AnyAnswerType };

export async function requireQuestions(context: Context, field: string, id: string): Promise<QuestionDataset> {
  const dataset = await datasetScope.require(context, field, id);
  if (dataset.kind !== 'PASSAGES') return dataset as QuestionDataset;
  throw invalid(field, `${dataset.name} holds passages, which can only be searched. Give a dataset of questions.`);
}
