import { BOOLEAN, FREQUENCY, INTEGER } from '../literals.js';
import { pipeline } from '../nodes/pipeline.js';
import { rate } from '../nodes/rate.js';
import { recovery } from '../nodes/recovery.js';
import { roundRobin } from '../nodes/round-robin.js';
import { control, decorator, watching } from './built-in.js';
import type { BuiltIns } from './built-in.js';

/** The nodes of Nav2 that need nothing from ROS. */
export const NAV2: BuiltIns = {
  RecoveryNode: control(
    ['number_of_retries'],
    (use, children) => recovery(use.name, children, use.setting('number_of_retries', INTEGER, 1)),
    2,
    2,
  ),
  PipelineSequence: watching(control([], ({ name }, children) => pipeline(name, children))),
  RateController: decorator(['hz'], (use, child) =>
    rate(use.name, use.setting('hz', FREQUENCY, 10), use.stage, child),
  ),
  RoundRobin: control(['wrap_around'], (use, children) =>
    roundRobin(use.name, children, use.constant('wrap_around', BOOLEAN, true)),
  ),
};
