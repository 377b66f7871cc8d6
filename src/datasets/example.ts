import { ObjectType } from 'type-graphql';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Attempt } from '../../evaluators/attempt.ts';
import type { Question } from '../../evaluators/example.ts';
import { NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { Node } from '../platform/graphql/node.ts';
import { childId } from '../platform/ids.ts';
import { AttemptType } from './attempt.ts';
import { type Content, isPassage } from './content.ts';

export const EXAMPLE_PREFIX = 'example';

@ObjectType({ description: 'A property of an example, such as its type or grade.' })
export class Tag {
  @NonNull(() => String, 'What it tells.')
  name!: string;

  @NonNull(() => String, "This example's value.")
  value!: string;
}

@ObjectType('Passage', { description: 'A text that can be searched for.' })
class PassageType {
  @Nullable(() => String, 'Its title.')
  title?: string;

  @NonNull(() => String, 'Its text.')
  text!: string;
}

/** What an example holds, whether it is stored or only previewed. */
@ObjectType()
export abstract class ExampleContent<Held extends Content = Question> {
  @Column('text')
  @NonNull(
    () => String,
    "The file's own id for the row where ids are unique, else its position from 0. With hidden labels, opaque and in a secret order.",
  )
  key!: string;

  /** `json`, not `jsonb`, because that keeps any string, NULs too. */
  @Column('json')
  content!: Held;

  @Column('jsonb', { nullable: true })
  tagValues!: Record<string, string> | null;

  isRedacted?: true;

  private get asked(): Question | undefined {
    const content: Content = this.content;
    return isPassage(content) ? undefined : content;
  }

  @Nullable(() => String, 'What is asked. Null for a passage.')
  question(): string | undefined {
    return this.asked?.question;
  }

  @Nullable(() => [String], 'The options of a multiple-choice question, lettered from A.')
  choices(): string[] | undefined {
    return this.asked?.choices;
  }

  @Nullable(() => [String], 'The accepted answers. Null where they are hidden from the caller.')
  references(): string[] | undefined {
    return this.isRedacted ? undefined : this.asked?.references;
  }

  @Nullable(() => String, 'The working that leads to the answer, which a shot shows.')
  solution(): string | undefined {
    return this.asked?.solution;
  }

  @Nullable(() => [String], 'The names of the tools that it declares.')
  toolNames(): string[] | undefined {
    return this.asked?.tools?.map(({ name }) => name);
  }

  @Nullable(() => AttemptType, 'In a dataset of ATTEMPTS, the try at the question.')
  attempt(): Attempt | undefined {
    return this.asked?.attempt;
  }

  @Nullable(() => PassageType, 'In a dataset of PASSAGES, the passage.')
  passage(): Content | undefined {
    return this.asked ? undefined : this.content;
  }

  @NonNull(() => [Tag], 'Its tags.')
  tags(): Tag[] {
    return Object.entries(this.tagValues ?? {}).map(([name, value]) => ({ name, value }));
  }
}

@Entity('example')
@ObjectType({ implements: Node, description: 'One row of a dataset.' })
export class Example<Held extends Content = Question> extends ExampleContent<Held> {
  @PrimaryColumn('text')
  datasetId!: string;

  /** From 0, without gaps. */
  @PrimaryColumn('integer')
  position!: number;

  @Column('text', { nullable: true })
  @Nullable(() => String, 'With hidden labels, the key that it was imported with. Only its own team sees this.')
  sourceKey!: string | null;

  get id(): string {
    return childId(EXAMPLE_PREFIX, this.datasetId, this.position);
  }
}
