import { expect, it } from '@jest/globals';
import { Renderer } from './renderer.js';
import { variablesOf } from './variables.js';

it('takes a field that its type may lack as empty, and one of another type as a mistake', () => {
  const renderer = new Renderer(variablesOf({ type: 'question:asked', data: { text: 'Which?' } }));
  expect(renderer.text('{{text}}{{options}}')).toBe('Which?');
  expect(() => renderer.text('{{answer}}')).toThrow('unknown variable "answer"');
});
