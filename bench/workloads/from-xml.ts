import { fileWorkload } from '../scenarios/guard-files.js';

/** The usual form of a guarded branch in that dialect: a reactive sequence of a condition and an action. */
export const workload = fileWorkload(
  'BehaviorTree.CPP XML',
  `<root BTCPP_format="4">
  <BehaviorTree ID="Guard">
    <ReactiveFallback>
      <ReactiveSequence><ScriptCondition code="health &lt; 20"/><flee/></ReactiveSequence>
      <ReactiveSequence><ScriptCondition code="enemy > 0 &amp;&amp; distance &lt; 5"/><attack/></ReactiveSequence>
      <ReactiveSequence><ScriptCondition code="enemy > 0"/><chase/></ReactiveSequence>
      <ReactiveSequence><ScriptCondition code="noise > 0"/><investigate/></ReactiveSequence>
      <patrol/>
    </ReactiveFallback>
  </BehaviorTree>
</root>`,
);
