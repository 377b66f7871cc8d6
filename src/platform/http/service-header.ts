/** Marks every answer of the API, so that the CLI can tell Errata from another server at its address. */
export const SERVICE_HEADER = 'errata-api';
