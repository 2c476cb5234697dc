import * as bt from 'rx-behavior-tree';
import { mountInspector } from 'rx-behavior-tree/inspector';
import {
  animationFrames,
  combineLatest,
  filter,
  fromEvent,
  interval,
  map,
  share,
  withLatestFrom,
} from 'rxjs';
import { Comparison } from './game/comparison.js';
import { Village } from './game/village.js';
import { directions } from './view/keyboard.js';
import { byId, crowdSizes, showTimes, toggle } from './view/panel.js';
import { Scene } from './view/scene.js';

const SLOW_MOTION = 0.2;

const canvas = byId<HTMLCanvasElement>('village');
const village = new Village();
const scene = new Scene(canvas, village);
const comparison = new Comparison(village);

let selectedId = 'Bram';
const inspector = mountInspector(village.world, byId('inspector'), { agent: selectedId, title: 'Village' });

// Pause and slow motion only scale the deltas: the trees know nothing of either.
const frames$ = animationFrames().pipe(share());
const speed$ = combineLatest([toggle('pause'), toggle('slow')]).pipe(
  map(([isPaused, isSlow]) => (isPaused ? 0 : isSlow ? SLOW_MOTION : 1)),
);
village.world.drive(
  frames$.pipe(
    bt.deltas({ max: 100 }),
    withLatestFrom(speed$),
    map(([delta, speed]) => delta * speed),
    filter((delta) => delta > 0),
    comparison.measure(),
  ),
);

frames$.pipe(withLatestFrom(directions(canvas))).subscribe(([, direction]) => {
  village.steer(direction);
  scene.draw(selectedId);
});

fromEvent<MouseEvent>(canvas, 'click').subscribe((event) => {
  const place = scene.placeOf(event);
  const id = scene.villagerAt(place);
  if (id) inspector.select((selectedId = id));
  else village.throwStone(place);
});
fromEvent<MouseEvent>(canvas, 'mousemove').subscribe((event) => {
  canvas.style.cursor = scene.villagerAt(scene.placeOf(event)) ? 'pointer' : '';
});
// A mouse click on a button hands the keys back to the game.
fromEvent<MouseEvent>(byId('buttons'), 'click').subscribe(({ detail }) => detail > 0 && canvas.focus());
fromEvent(byId('slow'), 'click').subscribe(() => comparison.restart());

crowdSizes().subscribe((size) => {
  village.setCrowd(size);
  comparison.restart();
});
interval(250).subscribe(() => showTimes(comparison));
canvas.focus({ preventScroll: true });
