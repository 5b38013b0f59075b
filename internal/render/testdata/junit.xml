<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="9" failures="3" errors="0" time="120.200">
  <testsuite name="tare" tests="9" failures="3" errors="0" time="120.200" skipped="1">
    <testcase classname="example.org/m/codec" name="Same cpu=2" time="3.000">
      <system-out>same&#xA;time 0.31 ns → 0.31 ns, 0.0% (95% interval -0.5% … +0.5%)&#xA;hits/op 3 → 4, +33.3% (exact)</system-out>
    </testcase>
    <testcase classname="example.org/m/codec" name="Decode/size=1k cpu=2" time="3.000">
      <failure message="worse: time 812 ns → 855 ns, +5.2% (95% interval +4.2% … +6.2%)" type="worse">worse&#xA;time 812 ns → 855 ns, +5.2% (95% interval +4.2% … +6.2%)</failure>
    </testcase>
    <testcase classname="example.org/m/codec" name="Fill cpu=2" time="3.000">
      <failure message="worse: memory 0 B → 4 KiB, +4 KiB (exact)" type="worse">worse&#xA;time 12.0 µs → 12.0 µs, 0.0% (95% interval -0.9% … +0.9%)&#xA;memory 0 B → 4 KiB, +4 KiB (exact)&#xA;allocations 0 → 1, +1 (exact)</failure>
    </testcase>
    <testcase classname="example.org/m/codec" name="Accepted cpu=2" time="3.000">
      <system-out>worse (accepted)&#xA;time 1.00 ms → 3.00 ms, ×3.0 (95% interval ×2.97 … ×3.03)&#xA;accepted: checks more</system-out>
    </testcase>
    <testcase classname="example.org/m/store" name="Flush cpu=2" time="3.000">
      <system-out>unsure&#xA;time 2.00 s → 2.02 s, +0.8% (95% interval -6.6% … +8.7%)&#xA;out of time&#xA;timed by the wall clock, which is noisier than sharing a CPU: it waits</system-out>
    </testcase>
    <testcase classname="example.org/m/store" name="a|b`@you&lt;b&gt;[x](y)\x1b[31m cpu=2" time="3.000">
      <system-out>better&#xA;time 1.00 µs → 500 ns, -50.0% (95% interval -50.5% … -49.5%)</system-out>
    </testcase>
    <testcase classname="example.org/m/store" name="Broken cpu=2" time="3.000">
      <failure message="failed: panic: ```\x1b[2J" type="failed">failed&#xA;time 5.00 ns in base&#xA;panic: ```\x1b[2J&#xA;&#x9;store_test.go:9</failure>
    </testcase>
    <testcase classname="example.org/m/store" name="New cpu=2" time="3.000">
      <system-out>added&#xA;time 5.00 ns in head</system-out>
    </testcase>
    <testcase classname="example.org/m/store" name="Old cpu=2" time="3.000">
      <skipped message="removed"></skipped>
      <system-out>removed&#xA;rows/s 25M in base</system-out>
    </testcase>
    <system-out>FAILED: 2 benchmarks got worse, most of all codec.Fill (memory +4 KiB); store.Broken broke; codec.Accepted got worse as accepted; besides those 3, no benchmark is more than 8.8% worse.&#xA;Of 9 benchmarks: 3 worse, 1 failed, 1 unsure, 1 better, 1 same, 1 added, 1 removed. The threshold is 2%, and the run took 2m.&#xA;Moved, but without a direction to judge by: hits/op.&#xA;If it is intended, accept it in tare.toml, or for one run: tare ab --accept REASON&#xA;Once it is mended, measure again: tare ab&#xA;the toolchain changed</system-out>
  </testsuite>
</testsuites>
