import { basename } from 'node:path';
import { Command } from 'commander';
import { readConfig } from '../../platform/config.ts';
import { Client } from '../client.ts';
import { enumValue } from '../enums.ts';
import { datasetId } from '../names.ts';
import { toJson } from '../options.ts';
import { printNotices } from '../output.ts';

interface Options {
  name?: string;
  answerType?: string;
  public?: boolean;
  catalog?: boolean;
  mapping?: object;
  sheet?: string;
  kind?: string;
  questions?: string;
  decimalMark?: string;
}

interface Dataset {
  id: string;
  name: string;
  version: number;
  exampleCount: number;
  answerType: string | null;
  notices: { message: string }[];
}

export async function importFile(client: Client, path: string, options: Options): Promise<void> {
  // Checked before the upload, which may be long.
  const kind = await enumValue(client, 'DatasetKind', '--kind', options.kind);
  const decimalMark = await enumValue(client, 'DecimalMark', '--decimal-mark', options.decimalMark);
  const answerType = await enumValue(client, 'AnswerType', '--answer-type', options.answerType);
  const { dataset } = await client.mutate<{ dataset: Dataset }>(
    'importDataset',
    {
      name: options.name ?? basename(path).replace(/\.\w+(?:\.gz)?$/, ''),
      source: options.catalog ? { catalogName: path } : { fileId: await client.upload(path) },
      mapping: options.mapping,
      sheet: options.sheet,
      kind,
      questionsDatasetId: options.questions && (await datasetId(client, options.questions)),
      decimalMark,
      answerType,
      visibility: options.public ? 'PUBLIC' : 'PRIVATE',
    },
    'dataset { id name version exampleCount answerType notices { message } }',
  );
  console.log(
    `${dataset.name}#${dataset.version}: ${dataset.exampleCount} examples${dataset.answerType ? `, ${dataset.answerType} answers` : ''}: ${dataset.id}`,
  );
  printNotices(dataset.notices);
}

export const importCommand = new Command('import')
  .description('import a file of questions as a dataset, or as its next version')
  .argument('<file>')
  .option('--name <name>', "by default the file's name")
  .option('--answer-type <type>', 'number, yes-no, text, choice or open; by default worked out from the answers')
  .option('--catalog', '<file> is the name of a benchmark to download, such as gsm8k')
  .option('--mapping <json>', 'its columns, such as {"question": ["ask"], "references": "truth"}', toJson)
  .option('--kind <kind>', 'questions, attempts or passages, if not what the file mainly holds')
  .option('--questions <dataset>', 'where attempts name their questions only by id')
  .option('--sheet <name>', 'the sheet to read, where there are several')
  .option('--decimal-mark <mark>', 'point or comma, where its numbers leave that in doubt')
  .option('--public', 'let anyone see it')
  .action((path: string, options: Options) => importFile(Client.from(readConfig()), path, options));
