<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
<report name="fares">
  <group name="core">
    <package name="shop">
      <class name="shop/Fare" sourcefilename="Fare.java">
        <method name="fare" desc="(II)I" line="5"><counter type="LINE" missed="1" covered="2"/></method>
      </class>
      <sourcefile name="Fare.java">
        <line nr="5" mi="0" ci="3" mb="1" cb="1"/>
        <line nr="6" mi="2" ci="0" mb="0" cb="0"/>
        <line nr="7" mi="1" ci="5" mb="0" cb="0"/>
      </sourcefile>
    </package>
  </group>
</report>
