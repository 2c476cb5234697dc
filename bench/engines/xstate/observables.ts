export { adapter } from './promises.js';
