export { adapter } from './steps.js';
