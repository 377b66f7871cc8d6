const REPOSITORY = /^(?:\w[\w.-]{0,95}\/)?\w[\w.-]{0,95}$/;

/** The address of a file on Hugging Face. Null if the parts could lead anywhere else. */
export function hubFileUrl(base: string, repository: string, revision: string, path: string): string | null {
  const steps = [revision, ...path.split('/')];
  if (!REPOSITORY.test(repository) || steps.some((step) => /^\.{0,2}$/.test(step) || !step.isWellFormed())) return null;
  return `${base}/${repository}/resolve/${steps.map(encodeURIComponent).join('/')}`;
}
