export * from './starting-point.js';
