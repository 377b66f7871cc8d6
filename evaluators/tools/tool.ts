export interface Parameter {
  name: string;
  /** A JSON Schema type, such as `string`. */
  type: string;
  description: string;
  required: boolean;
}

/** What a model is told about a tool. */
export interface ToolSignature {
  /** Letters, digits and underscores, 64 at most. */
  name: string;
  description: string;
  parameters: Parameter[];
}

/** An API that an example brings with it, and that a tool server answers. */
export interface DeclaredTool extends ToolSignature {
  /** How ToolBench's server knows it. */
  api?: { category: string; toolName: string; apiName: string };
}

export interface ToolResult {
  observation: string;
  /** The argument was at fault, and the observation says how. An outage is thrown instead. */
  isRejected?: boolean;
}

export interface Tool extends ToolSignature {
  /** `text`: the argument is the value of its one parameter. `json`: it is a JSON object of its parameters. */
  takes: 'text' | 'json';
  call(argument: string): Promise<ToolResult>;
  /** The calls that lead to a question's answer, so that any question can serve as a shot. */
  demonstrate?(shot: { question: string; solution?: string }): { thought: string; argument: string }[];
}
