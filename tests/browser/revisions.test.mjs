import assert from 'node:assert/strict';
import { test } from 'node:test';
import { revisedTexts } from '../../crates/site/web/js/viewer/revisions.js';

test('texts that grow and shrink read the same in any order', () => {
  const texts = Array.from({ length: 350 }, (_, step) =>
    JSON.stringify(Array.from({ length: 1 + (step % 7) }, (_, place) => Math.floor(step / 3 ** place))),
  );
  const revisions = texts.map((text, step) => {
    const [before, pieces] = [texts[step - 1]?.split(',') ?? [], text.split(',')];
    return [pieces.length, ...pieces.flatMap((piece, index) => (piece === before[index] ? [] : [index, piece]))];
  });
  const textAt = revisedTexts(revisions);
  for (let jump = 0; jump < texts.length; jump++) {
    const step = (249 + jump * 151) % texts.length;
    assert.equal(textAt(step), texts[step]);
  }
});
