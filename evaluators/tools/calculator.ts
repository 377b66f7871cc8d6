import { demonstrate } from './calculator/demonstration.ts';
import { evaluate } from './calculator/expression.ts';
import { format } from './calculator/format.ts';
import { Rejection } from './calculator/rejection.ts';
import type { Tool, ToolResult } from './tool.ts';

/** Raised by any change that can alter an observation. */
export const CALCULATOR_VERSION = 1;

export interface CalculatorOptions {
  /** Rounds every result to this many digits, a whole number from 1. Without it, results are exact where they end. */
  significantDigits?: number | null;
}

export function calculator(options: CalculatorOptions = {}): Tool {
  const significantDigits = digitsOf(options);
  return {
    name: 'calculate',
    description: 'Works out an arithmetic expression, such as (12 + 3) * 4 / 5 or sqrt(2)^3.',
    parameters: [
      {
        name: 'expression',
        type: 'string',
        description: 'Numbers, operators and functions, without variables or units.',
        required: true,
      },
    ],
    takes: 'text',
    call: (expression) => Promise.resolve(calculate(expression, { significantDigits })),
    demonstrate: ({ solution }) => demonstrate(solution ?? ''),
  };
}

export function calculate(expression: string, options: CalculatorOptions = {}): ToolResult {
  try {
    return { observation: format(evaluate(expression), digitsOf(options)) };
  } catch (error) {
    if (error instanceof Rejection) return { observation: error.message, isRejected: true };
    throw error;
  }
}

function digitsOf({ significantDigits = null }: CalculatorOptions): number | null {
  if (significantDigits === null || (Number.isInteger(significantDigits) && significantDigits >= 1))
    return significantDigits;
  throw new RangeError(`significantDigits must be a whole number from 1, not ${significantDigits}.`);
}
