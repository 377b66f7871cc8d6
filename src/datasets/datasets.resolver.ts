import { Arg, Args, ArgsType, Ctx, Int, Mutation, Query, Resolver, Root } from 'type-graphql';
import { ExportArgs, exportPath } from '../files/export.ts';
import { Access } from '../platform/graphql/access.ts';
import {
  byPosition,
  type Connection,
  defineConnection,
  newestFirst,
  PageArgs,
  paginate,
} from '../platform/graphql/connection.ts';
import type { Context, TeamContext } from '../platform/graphql/context.ts';
import { Input, Nullable, Resolves, ResolvesNullable } from '../platform/graphql/decorators.ts';
import { Notice } from '../platform/graphql/notice.ts';
import { definePayload, type Payload, payload } from '../platform/graphql/payload.ts';
import { NamedListArgs } from '../teams/named.ts';
import { deleteDataset, updateDataset } from './change-dataset.ts';
import { Dataset, DatasetKind, datasetScope, TagCount } from './dataset.ts';
import { DeleteDatasetInput, ImportDatasetInput, PreviewDatasetInput, UpdateDatasetInput } from './datasets.inputs.ts';
import { examplePage } from './example-store.ts';
import { Example } from './example.ts';
import { importDataset } from './import-dataset.ts';
import { seesLabels } from './label-policy.ts';
import { DatasetPreview, previewDataset } from './preview.ts';
import { catalog } from './sources/catalog-entries.ts';
import { CatalogEntry } from './sources/catalog-entry.ts';
import { uncheckedTagCounts } from './tags.ts';

@ArgsType()
class DatasetListArgs extends NamedListArgs {
  @Nullable(() => DatasetKind, 'Only those of this kind.')
  kind?: DatasetKind | null;
}

const DatasetConnection = defineConnection(Dataset);
const ExampleConnection = defineConnection(Example);
const ImportDatasetPayload = definePayload('importDataset', {
  dataset: [() => Dataset, 'The version with these examples.'],
});
const UpdateDatasetPayload = definePayload('updateDataset', { dataset: [() => Dataset, 'The dataset as it now is.'] });
const DeleteDatasetPayload = definePayload('deleteDataset', { dataset: [() => Dataset, 'The deleted version.'] });

const PreviewDatasetPayload = definePayload('previewDataset', {
  preview: [() => DatasetPreview, 'What would be read.'],
});

@Resolver(() => Dataset)
export class DatasetsResolver {
  @Query(() => Dataset, { nullable: true, description: 'A dataset by name.' })
  @Access('anyone')
  dataset(
    @Arg('name', () => String, {
      description: "A bare name is one of the caller's team; `team/name` is another team's.",
    })
    name: string,
    @Arg('version', () => Int, { nullable: true, description: 'The newest by default.' })
    version: number | null | undefined,
    @Ctx() context: Context,
  ): Promise<Dataset | null> {
    const query = datasetScope.byName(context, name).orderBy('named.version', 'DESC');
    return (version == null ? query : query.andWhere('named.version = :version', { version })).getOne();
  }

  @Query(() => DatasetConnection, { description: "The caller's and the public dataset versions, newest first." })
  @Access('anyone')
  datasets(@Args(() => DatasetListArgs) args: DatasetListArgs, @Ctx() context: Context): Promise<Connection<Dataset>> {
    const query = datasetScope.list(context, args);
    return newestFirst(args, args.kind ? query.andWhere('named.kind = :kind', { kind: args.kind }) : query);
  }

  @Query(() => [CatalogEntry], { description: 'The benchmarks that `catalogName` can name, with their terms.' })
  @Access('anyone')
  catalog(): CatalogEntry[] {
    return catalog;
  }

  @Query(() => PreviewDatasetPayload, { description: 'Shows what `importDataset` would read, and makes no dataset.' })
  @Access('team')
  previewDataset(
    @Input(() => PreviewDatasetInput) input: PreviewDatasetInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ preview: await previewDataset(context, input) }));
  }

  @Resolves(() => [TagCount], "The values of its examples' tags, the most frequent first.")
  async tags(@Root() dataset: Dataset, @Ctx() context: Context): Promise<TagCount[]> {
    return seesLabels(context, dataset) ? uncheckedTagCounts(context, dataset.id) : [];
  }

  @ResolvesNullable(
    () => String,
    'SHA-256 of the examples, not of the file: equal content in another format gives the same. Null where labels are hidden.',
  )
  digest(@Root() dataset: Dataset, @Ctx() context: Context): string | null {
    return seesLabels(context, dataset) ? dataset.digest : null;
  }

  @Resolves(() => [Notice], 'What its import found. Empty where labels are hidden.')
  notices(@Root() dataset: Dataset, @Ctx() context: Context): Notice[] {
    return seesLabels(context, dataset) ? dataset.notices : [];
  }

  @Resolves(() => String, 'The path from which a GET, with the same key, streams its examples.')
  exportPath(@Root() { id }: Dataset, @Args(() => ExportArgs) { format }: ExportArgs): string {
    return exportPath('datasets', id, format);
  }

  @Resolves(() => ExampleConnection, 'Its examples, in order.')
  examples(
    @Root() dataset: Dataset,
    @Args(() => PageArgs) page: PageArgs,
    @Ctx() context: Context,
  ): Promise<Connection<Example>> {
    return paginate<Example, number>(page, byPosition, (after, count) =>
      examplePage(context, dataset, after ?? -1, count),
    );
  }

  @Mutation(() => ImportDatasetPayload, {
    description: 'Stores all of the examples or none, and answers when done. Repeating it returns the same version.',
  })
  @Access('team')
  importDataset(
    @Input(() => ImportDatasetInput) input: ImportDatasetInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ dataset: await importDataset(context, input) }));
  }

  @Mutation(() => UpdateDatasetPayload, { description: 'Renames, publishes or withdraws a dataset.' })
  @Access('team')
  updateDataset(
    @Input(() => UpdateDatasetInput) input: UpdateDatasetInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ dataset: await updateDataset(context, input) }));
  }

  @Mutation(() => DeleteDatasetPayload, { description: 'Deletes one version. Its evaluations keep their results.' })
  @Access('team')
  deleteDataset(
    @Input(() => DeleteDatasetInput) { id }: DeleteDatasetInput,
    @Ctx() context: TeamContext,
  ): Promise<Payload> {
    return payload(async () => ({ dataset: await deleteDataset(context, id) }));
  }
}
