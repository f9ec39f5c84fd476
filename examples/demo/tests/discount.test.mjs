import assert from 'node:assert';
import test from 'node:test';
import { discounted } from '../src/discount.mjs';

await test('takes the discount off', () => assert.equal(discounted(100), 90));
