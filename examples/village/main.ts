import * as bt from 'rx-behavior-tree';
import { mountInspector } from 'rx-behavior-tree/inspector';
import { animationFrames, filter, fromEvent, interval, map, share, withLatestFrom } from 'rxjs';
import { Comparison } from './game/comparison.js';
import { Village } from './game/village.js';
import { bakerHelp, bakerOptions, bakerText, loadBaker } from './trees/baker.js';
import { directions } from './view/keyboard.js';
import { byId, crowdSizes, showTimes, toggle } from './view/panel.js';
import { Scene } from './view/scene.js';

const SLOW_MOTION = 0.2;

const canvas = byId<HTMLCanvasElement>('village');
// Her tree as it was last saved in the editor. It lasts as long as the tab.
const text = sessionStorage.getItem('baker') ?? bakerText;
const village = new Village(loadBaker(text));
const scene = new Scene(canvas, village);
const comparison = new Comparison(village);

// The inspector holds the one selection and the one pause, and the map follows it.
const inspector = mountInspector(village.world, byId('inspector'), {
  agent: 'Bram',
  title: 'Village',
  edit: [
    {
      file: 'baker.json',
      text,
      tree: village.bakerTree,
      options: bakerOptions,
      help: bakerHelp,
      onSave: (saved) => sessionStorage.setItem('baker', saved),
    },
  ],
});
inspector.paused$.subscribe((isPaused) => (byId('pause').ariaPressed = String(isPaused)));
fromEvent(byId('pause'), 'click')
  .pipe(withLatestFrom(inspector.paused$))
  .subscribe(([, isPaused]) => (isPaused ? inspector.resume() : inspector.pause()));

// Slow motion only scales the deltas: the trees know nothing of it.
const frames$ = animationFrames().pipe(share());
village.world.drive(
  frames$.pipe(
    bt.deltas({ max: 100 }),
    withLatestFrom(toggle('slow'), inspector.paused$),
    filter(([delta, , isPaused]) => delta > 0 && !isPaused),
    map(([delta, isSlow]) => (isSlow ? delta * SLOW_MOTION : delta)),
    comparison.measure(),
  ),
);

frames$
  .pipe(withLatestFrom(directions(canvas), inspector.selected$))
  .subscribe(([, direction, selectedId]) => {
    village.steer(direction);
    scene.draw(selectedId);
  });

fromEvent<MouseEvent>(canvas, 'click').subscribe((event) => {
  const place = scene.placeOf(event);
  const id = event.shiftKey ? scene.nearestGuard(place) : scene.villagerAt(place);
  if (id) inspector.select(id);
  else village.throwStone(place);
});
fromEvent<KeyboardEvent>(canvas, 'keydown')
  .pipe(filter(({ code, repeat }) => code === 'Space' && !repeat))
  .subscribe((event) => {
    event.preventDefault();
    village.throwAhead();
  });
fromEvent<KeyboardEvent>(canvas, 'keydown')
  .pipe(filter(({ code }) => code === 'KeyP'))
  .subscribe(() => byId('pause').click());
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
