<?xml version="1.0" encoding="UTF-8"?>
<Catch name="c">
  <Group name="c">
    <TestCase name="lists" tags="[bench]" filename="c.cc" line="14">
      <Section name="small" filename="c.cc" line="15">
        <BenchmarkResults name="sum" samples="10" resamples="1000" iterations="69" clockResolution="59.1552" estimatedDuration="595470">
          <!--All values in nano seconds-->
          <mean value="824.984" lowerBound="822.543" upperBound="831.11" ci="0.95"/>
          <standardDeviation value="5.91006" lowerBound="2.10805" upperBound="9.66748" ci="0.95"/>
          <outliers variance="0.09" lowMild="0" lowSevere="0" highMild="0" highSevere="1"/>
        </BenchmarkResults>
        <OverallResults successes="0" failures="0" expectedFailures="0"/>
      </Section>
      <Section name="large" filename="c.cc" line="16">
        <BenchmarkResults name="sum" samples="10" resamples="1000" iterations="8" clockResolution="59.1552" estimatedDuration="673840">
          <!--All values in nano seconds-->
          <mean value="8048.02" lowerBound="7856.04" upperBound="8270.35" ci="0.95"/>
          <standardDeviation value="319.275" lowerBound="271.203" upperBound="413.781" ci="0.95"/>
          <outliers variance="0.0900719" lowMild="0" lowSevere="0" highMild="0" highSevere="0"/>
        </BenchmarkResults>
        <BenchmarkResults name="sort vector&lt;unsigned>" samples="10" resamples="1000" iterations="1" clockResolution="59.1552" estimatedDuration="1.82068e+06">
          <!--All values in nano seconds-->
          <mean value="182327" lowerBound="180821" upperBound="185975" ci="0.95"/>
          <standardDeviation value="3359.59" lowerBound="223.234" upperBound="5358.99" ci="0.95"/>
          <outliers variance="0.09" lowMild="0" lowSevere="0" highMild="0" highSevere="2"/>
        </BenchmarkResults>
        <OverallResults successes="0" failures="0" expectedFailures="0"/>
      </Section>
      <OverallResult success="true"/>
    </TestCase>
    <TestCase name="failures" filename="c.cc" line="18">
      <BenchmarkResults name="broken">
        <failed message="bad checksum"/>
      </BenchmarkResults>
      <OverallResult success="true"/>
    </TestCase>
    <OverallResults successes="0" failures="0" expectedFailures="0"/>
    <OverallResultsCases successes="2" failures="0" expectedFailures="0"/>
  </Group>
  <OverallResults successes="0" failures="0" expectedFailures="0"/>
  <OverallResultsCases successes="2" failures="0" expectedFailures="0"/>
</Catch>
