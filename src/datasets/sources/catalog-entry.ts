import { Int, ObjectType } from 'type-graphql';
import { NonNull } from '../../platform/graphql/decorators.ts';
import type { ReadOptions } from '../shapes/read-examples.ts';

export interface PinnedFile extends ReadOptions {
  url: string;
  sha256: string;
}

@ObjectType({ description: 'A public benchmark that the service downloads on request. None of it ships with Errata.' })
export class CatalogEntry {
  @NonNull(() => String, 'Give this as `catalogName`.')
  name!: string;

  @NonNull(() => String, 'What it is.')
  description!: string;

  @NonNull(() => Int, 'How many examples it has.')
  exampleCount!: number;

  @NonNull(() => String, 'The terms that its source states.')
  licence!: string;

  @NonNull(() => [String], 'The works to credit.')
  citations!: string[];

  @NonNull(() => String, 'Where it is downloaded from, pinned to a commit.')
  url!: string;

  @NonNull(() => String, 'What the download must hash to.')
  sha256!: string;

  /** A file whose questions are left out. */
  without?: PinnedFile;
}
