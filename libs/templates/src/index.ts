export { HOST_RULE, Renderer } from './renderer.js';
export type { ShellCommand } from './shell.js';
export { parseTemplate, TemplateError } from './template.js';
export type { Placeholder } from './template.js';
export * from './variables.js';
export { variablesFor } from './variables-by-trigger.js';
