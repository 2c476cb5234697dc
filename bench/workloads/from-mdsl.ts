import { fileWorkload } from '../scenarios/guard-files.js';

/** Its selector never looks back, so a guard also fails when a higher branch holds, and `retry` starts over. */
export const workload = fileWorkload(
  'MDSL',
  `root {
  retry {
    selector {
      action [flee] while(fleeChosen)
      action [attack] while(attackChosen)
      action [chase] while(chaseChosen)
      action [investigate] while(investigateChosen)
      action [patrol] while(patrolChosen)
    }
  }
}`,
);
