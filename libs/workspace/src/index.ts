export * from './address.js';
export * from './installation.js';
export * from './sign-in-tokens.js';
export * from './settings.js';
export * from './trust.js';
export * from './user.js';
export * from './workspace.js';
export * from './programs.js';
