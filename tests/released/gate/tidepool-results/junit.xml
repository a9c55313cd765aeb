<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tidepool" tests="6" failures="2" errors="0" time="0.172">
  <testsuite name="tidepool" tests="6" failures="2" errors="0" time="0.172">
    <testcase classname="handheld" name="changed" file="scenes/changed.json" time="0.113">
      <failure type="changed" message="local error 0.845 (limit 0.0005) in 16x16 at (0, 0); mean error 0.845 (limit 2e-05) in 16x16 at (0, 0)">local error 0.845 (limit 0.0005) in 16x16 at (0, 0); mean error 0.845 (limit 2e-05) in 16x16 at (0, 0)
Blame: first diverges in pass opaque; changed since approval: scene /background
Golden: handheld/changed.png
Rendered by: llvmpipe (LLVM 15.0.6, 256 bits), OpenGL ES 3.2 Mesa 22.3.6, x86_64 fma f16c
</failure>
      <system-out>[[ATTACHMENT|tidepool-results/images/handheld/changed.actual.png]]
</system-out>
    </testcase>
    <testcase classname="handheld" name="new" file="scenes/new.json" time="0.107">
      <failure type="new" message="it has no golden">it has no golden
Rendered by: llvmpipe (LLVM 15.0.6, 256 bits), OpenGL ES 3.2 Mesa 22.3.6, x86_64 fma f16c
</failure>
      <system-out>[[ATTACHMENT|tidepool-results/images/handheld/new.actual.png]]
</system-out>
    </testcase>
    <testcase classname="handheld" name="own" file="scenes/own.json" time="0.169"/>
    <testcase classname="handheld" name="same@0" file="scenes/same.json" time="0.112"/>
    <testcase classname="handheld" name="same@1.5" file="scenes/same.json" time="0.003"/>
    <testcase classname="handheld" name="tolerated" file="scenes/tolerated.json" time="0.004">
      <system-out>256 pixels differ, within tolerance
Golden: handheld/tolerated.png
Rendered by: llvmpipe (LLVM 15.0.6, 256 bits), OpenGL ES 3.2 Mesa 22.3.6, x86_64 fma f16c
</system-out>
    </testcase>
  </testsuite>
</testsuites>
