import { Command } from 'commander';
import { readConfig } from '../../../platform/config.ts';
import { Client } from '../../client.ts';
import { modelReference, type NamedModel, type Viewer } from '../../names.ts';
import { printTable } from '../../output.ts';

interface Model extends NamedModel {
  kind: string;
  visibility: string;
  revision: number;
  maxConcurrency: number;
  endpoint: { baseUrl: string; modelName: string } | null;
  hub: { repository: string } | null;
}

interface Page {
  viewer: Viewer;
  models: { nodes: Model[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } };
}

const QUERY = `query ($after: String) {
  viewer { team { name } }
  models(first: 500, after: $after) {
    nodes { name team { name } kind visibility revision maxConcurrency endpoint { baseUrl modelName } hub { repository } }
    pageInfo { hasNextPage endCursor }
  }
}`;

function rowOf(model: Model, viewer: Viewer): string[] {
  const { kind, visibility, revision, maxConcurrency, endpoint, hub } = model;
  const source = endpoint ? `${endpoint.modelName} at ${endpoint.baseUrl}` : (hub?.repository ?? '');
  return [modelReference(model, viewer), kind, visibility, String(revision), String(maxConcurrency), source];
}

async function listModels(client: Client): Promise<void> {
  const rows: string[][] = [];
  let page: Page | undefined;
  do {
    page = await client.query<Page>(QUERY, { after: page?.models.pageInfo.endCursor });
    for (const model of page.models.nodes) rows.push(rowOf(model, page.viewer));
  } while (page.models.pageInfo.hasNextPage);
  if (rows.length > 0) printTable([['Model', 'Kind', 'Visibility', 'Revision', 'Concurrency', 'Source'], ...rows]);
  else console.log(`There are no models to show. ${client.keyAdvice ?? 'Add one with `errata model add`.'}`);
}

export const listCommand = new Command('list')
  .description('list your models and the public ones, newest first')
  .action(() => listModels(Client.from(readConfig())));
