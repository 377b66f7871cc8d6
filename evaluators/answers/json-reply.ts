import type { Statement } from './statements.ts';

const OBJECT = /^(?:```(?:json)?\s*)?(\{[^]*\})(?:\s*```)?$/;
const ANSWER_KEY = /^(?:final[_ ]?)?(?:result|total|choice|option|verdict|prediction)$/i;
const REMARK_KEY =
  /confiden|certain|step|why|reason|expla|rational|justif|thought|work|note|unit|source|question|error/i;
const MAX_LENGTH = 4000;

/** The answer of a reply that is one JSON object: the field named as a result, or the only one that is no remark. */
export function jsonStatement(reply: string): Statement | null {
  const fields = fieldsOf(reply).filter(([key]) => !REMARK_KEY.test(key));
  const named = fields.filter(([key]) => ANSWER_KEY.test(key));
  const candidates = named.length > 0 ? named : fields;
  const value = candidates.length === 1 ? candidates[0]![1] : undefined;
  // JSON.parse rounds an integer that a double cannot hold.
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) return null;
  if (value !== null && typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean')
    return null;
  const text = String(value ?? '')
    .replaceAll('\0', ' ')
    .slice(0, 1000)
    .trim();
  return { text, start: 0, enclosed: true, mayOpenWorking: false, cutOff: false };
}

function fieldsOf(reply: string): [string, unknown][] {
  const json = reply.length > MAX_LENGTH ? undefined : OBJECT.exec(reply.trim())?.[1];
  try {
    return json === undefined ? [] : Object.entries(JSON.parse(json) as object);
  } catch {
    return [];
  }
}
