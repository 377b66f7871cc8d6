import { ObjectType } from 'type-graphql';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Question } from '../../evaluators/example.ts';
import { NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { Node } from '../platform/graphql/node.ts';
import { childId } from '../platform/ids.ts';

export const EXAMPLE_PREFIX = 'example';

@ObjectType({ description: 'A property of an example, such as its type or grade.' })
export class Tag {
  @NonNull(() => String, 'What it tells.')
  name!: string;

  @NonNull(() => String, "This example's value.")
  value!: string;
}

/** What an example holds, whether it is stored or only previewed. */
@ObjectType()
export abstract class ExampleContent {
  @Column('text')
  @NonNull(() => String, "The file's own id for the row where ids are unique, else its position from 0.")
  key!: string;

  /** `json`, not `jsonb`, because that keeps any string, NULs too. */
  @Column('json')
  content!: Question;

  @Column('jsonb', { nullable: true })
  tagValues!: Record<string, string> | null;

  @Nullable(() => String, 'What is asked.')
  question(): string {
    return this.content.question;
  }

  @Nullable(() => [String], 'The options of a multiple-choice question, lettered from A.')
  choices(): string[] | undefined {
    return this.content.choices;
  }

  @Nullable(() => [String], 'The accepted answers.')
  references(): string[] {
    return this.content.references;
  }

  @Nullable(() => String, 'The working that leads to the answer, which a shot shows.')
  solution(): string | undefined {
    return this.content.solution;
  }

  @NonNull(() => [Tag], 'Its tags.')
  tags(): Tag[] {
    return Object.entries(this.tagValues ?? {}).map(([name, value]) => ({ name, value }));
  }
}

@Entity('example')
@ObjectType({ implements: Node, description: 'One row of a dataset.' })
export class Example extends ExampleContent {
  @PrimaryColumn('text')
  datasetId!: string;

  /** From 0, without gaps. */
  @PrimaryColumn('integer')
  position!: number;

  get id(): string {
    return childId(EXAMPLE_PREFIX, this.datasetId, this.position);
  }
}
