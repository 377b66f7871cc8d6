import { Int, ObjectType } from 'type-graphql';
import { Column, Entity } from 'typeorm';
import type { AnswerType } from '../../evaluators/answers/registry.ts';
import { defineEnum, NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { Node } from '../platform/graphql/node.ts';
import { Notice } from '../platform/graphql/notice.ts';
import { Named, Scope } from '../teams/named.ts';

export const DATASET_PREFIX = 'dataset';

export const DatasetKind = defineEnum('DatasetKind', 'What the examples of a dataset are.', {
  QUESTIONS: 'Questions to be answered.',
  ATTEMPTS: "A model's tries at questions, to be judged and trained on.",
  PASSAGES: 'Texts to be searched.',
});
export type DatasetKind = keyof typeof DatasetKind;

export const AnswerTypeEnum = defineEnum<AnswerType>('AnswerType', 'How answers are read and compared.', {
  NUMBER: 'As exact rational numbers.',
  YES_NO: 'As yes or no, true or false, plausible or implausible.',
  TEXT: "By HotpotQA's exact match and token F1.",
  CHOICE: "By an option's letter or its text.",
});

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
  @Nullable(() => String, 'SHA-256 of the examples, not of the file: equal content in another format gives the same.')
  digest!: string;

  @Column('text')
  @NonNull(() => DatasetKind, 'What its examples are.')
  kind!: DatasetKind;

  @Column('text')
  @Nullable(() => AnswerTypeEnum, 'How answers to its questions are scored.')
  answerType!: AnswerType;

  @Column('integer')
  @NonNull(() => Int, 'How many examples it has.')
  exampleCount!: number;

  @Column('json')
  @NonNull(() => [Notice], 'What its import found.')
  notices!: Notice[];
}

export const datasetScope = new Scope(Dataset, 'dataset');
