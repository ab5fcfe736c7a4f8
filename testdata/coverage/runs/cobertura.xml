<?xml version="1.0"?>
<!DOCTYPE coverage SYSTEM "coverage-04.dtd">
<coverage lines-valid="99" lines-covered="99">
  <sources><source>/ci/fares/src</source></sources>
  <packages><package name="."><classes>
    <class name="fare.py" filename="fare.py">
      <methods>
        <method name="fare" signature=""><lines><line number="4" hits="1"/><line number="10" hits="1"/></lines></method>
      </methods>
      <lines>
        <line number="5" hits="1" branch="true" condition-coverage="50% (1/2)"/>
        <line number="6" hits="0" branch="False"/>
      </lines>
    </class>
    <class name="fare.py" filename="fare.py">
      <lines><line number="5" hits="0"/><line number="7" hits="4294967296"/></lines>
    </class>
  </classes></package></packages>
</coverage>
