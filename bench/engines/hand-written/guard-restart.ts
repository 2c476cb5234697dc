export { adapter } from './guard.js';
