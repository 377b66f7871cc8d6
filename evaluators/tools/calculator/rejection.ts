/** A fault in an expression. The message is what the model reads. */
export class Rejection extends Error {}
