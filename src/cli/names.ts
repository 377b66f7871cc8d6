import { type Client, CommandError } from './client.ts';

function unknown(client: Client, what: string, command: string): CommandError {
  return new CommandError(
    client.keyAdvice
      ? `There is no public ${what}. ${client.keyAdvice}`
      : `There is no ${what} that this key can see. Add it with \`errata ${command}\`.`,
  );
}

/** Takes `name`, `team/name`, or either with `#version`. */
export async function datasetId(client: Client, reference: string): Promise<string> {
  const [, name, version] = /^(.*?)(?:#(\d{1,9}))?$/s.exec(reference)!;
  const { dataset } = await client.query<{ dataset: { id: string } | null }>(
    'query ($name: String!, $version: Int) { dataset(name: $name, version: $version) { id } }',
    { name, version: version && Number(version) },
  );
  if (!dataset) throw unknown(client, `dataset ${reference}`, 'import');
  return dataset.id;
}

interface FoundModel {
  id: string;
  kind: string;
}

export async function findModel(client: Client, name: string): Promise<FoundModel | null> {
  const query = 'query ($name: String!) { model(name: $name) { id kind } }';
  return (await client.query<{ model: FoundModel | null }>(query, { name })).model;
}

export async function requireModel(client: Client, name: string): Promise<FoundModel> {
  const model = await findModel(client, name);
  if (!model) throw unknown(client, `model ${name}`, 'model add');
  return model;
}

export type Viewer = { team: { name: string } } | null;

export interface NamedModel {
  name: string;
  team: { name: string };
}

/** What the viewer would type to name the model. */
export function modelReference({ name, team }: NamedModel, viewer: Viewer): string {
  return team.name === viewer?.team.name ? name : `${team.name}/${name}`;
}
