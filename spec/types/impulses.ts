import * as bt from 'rx-behavior-tree';
import { of } from 'rxjs';
import { defaults, exactly, idle, walk } from './fixtures.js';

const world = bt.createWorld();

// A tree that needs a `self` cannot be spawned or run without one.
const walker = bt.defineTree(defaults, walk);
// @ts-expect-error no options
world.spawn(walker);
// @ts-expect-error no self
world.spawn(walker, { id: 'a' });
// @ts-expect-error no self
bt.run(walker);
world.spawn(bt.defineTree(defaults, idle));

// Queues are typed by their items, and key names are checked.
const shop = { orders: [] as string[], order: '', open: true };
const { blackboard } = world.spawn(
  bt.defineTree(
    shop,
    bt.consume(
      'orders',
      bt.condition((bb) => bb.order),
      { into: 'order' },
    ),
  ),
);
blackboard.push('orders', 'ale');
// @ts-expect-error wrong item
blackboard.push('orders', 1);
// @ts-expect-error no queue
blackboard.push('open', true);
// @ts-expect-error misspelt queue
bt.defineTree(shop, bt.consume('order_', idle));
bt.defineTree(
  shop,
  // @ts-expect-error misspelt key
  bt.when((bb) => bb.open, idle, { into: 'opn' }),
);
// @ts-expect-error misspelt key
bt.defineTree(shop, bt.waitFor(of(1), { into: 'opn' }));
// @ts-expect-error wrong fallback
blackboard.connect('open', of(true), { fallback: 0 });

bt.defineTree(
  shop,
  bt.distractible(idle, { stimuli: 'orders', alert: 'order', appraise: (order) => exactly<string>()(order) }),
);

// Derived keys have the types of their functions.
bt.defineTree(
  bt.derive(defaults, { hurt: (bb) => bb.health < 3 }),
  bt.action((ctx) => exactly<boolean>()(ctx.blackboard.get('hurt'))),
);

// A scope supplies its own keys, and asks for the outer ones that it maps.
const shoot = bt.condition((bb: { target: string; shots: number }) => bb.target && bb.shots);
const turret = bt.scope({ own: { shots: 0 }, map: { target: 'order' } }, shoot);
bt.defineTree(shop, turret);
// @ts-expect-error no key "order"
bt.defineTree(defaults, turret);
bt.defineTree(
  shop,
  bt.scope(
    { own: { shots: 0 }, map: { target: 'order' } },
    bt.condition((bb) => bb.open && bb.shots > bb.target.length),
  ),
);
