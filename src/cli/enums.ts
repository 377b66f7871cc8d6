import { type Client, CommandError } from './client.ts';

const QUERY = 'query ($type: String!) { type: __type(name: $type) { enumValues { name } } }';

/** `exact-match` for the API's EXACT_MATCH. */
const spell = (name: string): string => name.toLowerCase().replaceAll('_', '-');

/** An option's value as a member of one of the API's enums. The service is asked, since it may know more of them. */
export async function enumValue(
  client: Client,
  type: string,
  option: string,
  text: string | undefined,
): Promise<string | undefined> {
  if (text === undefined) return undefined;
  const answer = await client.query<{ type: { enumValues: { name: string }[] } }>(QUERY, { type });
  const names = answer.type.enumValues.map(({ name }) => name);
  const found = names.find((name) => spell(name) === spell(text));
  if (!found) throw new CommandError(`${option} cannot be ${text}. Choose from ${names.map(spell).join(', ')}.`);
  return found;
}
