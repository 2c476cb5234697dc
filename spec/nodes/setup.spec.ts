import * as bt from 'rx-behavior-tree';

/** The exported functions that make no node and no tree. */
const OTHERS = ['createWorld', 'deltas', 'derive', 'fail', 'handoverMap', 'run', 'setup'];

describe('setup', () => {
  it('gives every node function, and they are the ordinary ones', () => {
    const expected = Object.entries(bt).filter(
      ([name, value]) => typeof value === 'function' && !OTHERS.includes(name),
    );
    expect(bt.setup()).toEqual(Object.fromEntries(expected));
  });
});
