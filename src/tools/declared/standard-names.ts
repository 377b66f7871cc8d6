// ToolBench turns each API into a Python function, and its servers know everything by the names in that code.

const RESERVED = new Set(['from', 'class', 'return', 'false', 'true', 'id', 'and']);

export function standardCategory(category: string): string {
  return category.replace(/[ ,/]/g, '_').replaceAll('__', '_');
}

export function standardToolName(name: string): string {
  // The caret stays because it does in ToolBench.
  const joined = name.replace(/[^a-zA-Z0-9\u4e00-\u9fa5^]+/g, '_').replace(/^_|_$/g, '');
  return joined.toLowerCase().replace(/^(?=\d)/, 'get_');
}

/** For an API or a parameter. */
export function standardIdentifier(name: string): string {
  const standard = standardToolName(name);
  return RESERVED.has(standard) ? `is_${standard}` : standard;
}
