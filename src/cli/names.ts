import { type Client, CommandError } from './client.ts';

/** Takes `name`, `team/name`, or either with `#version`. */
export async function datasetId(client: Client, reference: string): Promise<string> {
  const [, name, version] = /^(.*?)(?:#(\d{1,9}))?$/s.exec(reference)!;
  const { dataset } = await client.query<{ dataset: { id: string } | null }>(
    'query ($name: String!, $version: Int) { dataset(name: $name, version: $version) { id } }',
    { name, version: version && Number(version) },
  );
  if (!dataset)
    throw new CommandError(`There is no dataset ${reference} that this key can see. Add it with \`errata import\`.`);
  return dataset.id;
}

export async function findModelId(client: Client, name: string): Promise<string | undefined> {
  const query = 'query ($name: String!) { model(name: $name) { id } }';
  return (await client.query<{ model: { id: string } | null }>(query, { name })).model?.id;
}

export async function modelId(client: Client, name: string): Promise<string> {
  const id = await findModelId(client, name);
  if (!id) throw new CommandError(`There is no model ${name} that this key can see. Add it with \`errata model add\`.`);
  return id;
}
