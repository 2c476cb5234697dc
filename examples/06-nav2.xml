<?xml version="1.0" encoding="UTF-8"?>
<!-- A delivery robot: it plans afresh every second while it drives, and has three ways to get unstuck. -->
<root BTCPP_format="4" main_tree_to_execute="Deliver">
  <BehaviorTree ID="Deliver">
    <RecoveryNode name="deliver" number_of_retries="3">
      <PipelineSequence name="travel">
        <RateController hz="1">
          <Plan to="{goal}" route="{route}"/>
        </RateController>
        <Drive route="{route}" _failureIf="blocked"/>
      </PipelineSequence>
      <SubTree ID="GetUnstuck" stuck="{blocked}"/>
    </RecoveryNode>
  </BehaviorTree>

  <BehaviorTree ID="GetUnstuck">
    <RoundRobin>
      <Try move="sounds its horn" msec="500"/>
      <Try move="turns on the spot" msec="1500"/>
      <Try move="backs up" msec="1000" _onSuccess="stuck = false"/>
    </RoundRobin>
  </BehaviorTree>
</root>
