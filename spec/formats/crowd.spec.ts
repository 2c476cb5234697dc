import fc from 'fast-check';
import { Crowd } from './crowd';
import { mdslFiles, RARE_XML_FILES, xmlFiles } from './crowd-files';

const FRAMES = 20;

const sample = (files: fc.Arbitrary<string>, numRuns: number) =>
  fc.sample(files, { seed: 1, numRuns, unbiased: true });

const XML_KINDS =
  'sequence selector reactiveSequence reactiveFallback whileDoElse ifThenElse tryCatch sequenceWithMemory ' +
  'parallel repeat retry loop precondition postcondition onHalted runOnce ifUpdated blackboardCheck ' +
  'skippable pipeline rate recovery roundRobin';
const MDSL_KINDS = 'root sequence selector all lotto repeatPerFrame retryPerFrame wait while until lifecycle';

describe.each([
  ['XML', [...RARE_XML_FILES, ...sample(xmlFiles, 80)], XML_KINDS],
  ['MDSL', sample(mdslFiles, 25), MDSL_KINDS],
])('a tree from %s', (_, files, kinds) => {
  test('does the same whether or not anybody listens, whatever its kinds of node', () => {
    const played = new Set<string>();
    for (const file of files) {
      const [heard, alone] = [true, false].map((listens) => new Crowd(file, listens).play(FRAMES));
      const at = alone.trace.findIndex((line, index) => line !== heard.trace[index]);
      // A diff of whole traces would take minutes.
      const gist = ({ trace }: Crowd) => ({ file, firstDifference: trace[at], length: trace.length });
      expect(gist(heard)).toEqual(gist(alone));
      expect([...heard.errors, ...alone.errors]).toEqual([]);
      for (const kind of heard.kinds) played.add(kind);
    }
    expect([...played]).toEqual(expect.arrayContaining(kinds.split(' ')));
  });
});
