/** Rows in ProcessBench's layout. A flawed one goes wrong in its second step. */
export function labelledSums(count: number, isFlawed: (index: number) => boolean) {
  return Array.from({ length: count }, (_, index) => ({
    id: `row-${index}`,
    problem: `What is ${index} plus 1?`,
    steps: [`Start at ${index}.`, 'Count on.'],
    label: isFlawed(index) ? 1 : -1,
    final_answer_correct: !isFlawed(index),
    generator: isFlawed(index) ? 'weak' : 'strong',
  }));
}

export const indexOf = (text: string) => Number(/What is (\d+)/.exec(text)![1]);
