const transform = {
  '\\.ts$': [
    '@swc/jest',
    {
      jsc: {
        target: 'es2023',
        parser: { syntax: 'typescript', decorators: true },
        transform: { legacyDecorator: true, useDefineForClassFields: false, verbatimModuleSyntax: true },
      },
    },
  ],
};
const project = (name, settings = {}) => ({
  displayName: name,
  roots: [`<rootDir>/test/${name}`],
  extensionsToTreatAsEsm: ['.ts'],
  transform,
  ...settings,
});

export default {
  testTimeout: 60_000,
  projects: [
    project('unit'),
    project('service', {
      globalSetup: '<rootDir>/test/support/global-setup.js',
      globalTeardown: '<rootDir>/test/support/global-teardown.js',
    }),
  ],
};
