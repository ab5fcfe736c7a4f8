# shellcheck shell=bash
# Checkstyle. The toolchain tests compile the same sources, which checks their types.
checkstyle=$TESTSIFT_TOOLS/checkstyle-12.3.1
if [[ ! -f $checkstyle/classpath ]]; then
    mkdir -p "$checkstyle"
    cat >"$checkstyle/pom.xml" <<'POM'
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>testsift</groupId><artifactId>lint</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>com.puppycrawl.tools</groupId><artifactId>checkstyle</artifactId><version>12.3.1</version>
      <exclusions>
        <exclusion><groupId>org.apache.maven.doxia</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>commons-logging</groupId><artifactId>commons-logging</artifactId><version>1.2</version>
    </dependency>
  </dependencies>
</project>
POM
    mvn -q -B -f "$checkstyle/pom.xml" -Dmdep.outputFile=classpath \
        org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath
fi
git ls-files -z '*.java' ':!examples' ':!testdata' |
    xargs -0 java -cp "$(<"$checkstyle/classpath")" com.puppycrawl.tools.checkstyle.Main -c .ci/lint/checkstyle.xml
