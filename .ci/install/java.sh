# shellcheck shell=bash
# Gradle, without the JDK that its package would bring. Maven and a JDK come with the machine.

conda_install gradle --no-deps gradle=9.3.1
export TESTSIFT_GRADLE=$TESTSIFT_TOOLS/gradle/bin/gradle

# Tests run Maven side by side, where resumed downloads would share files. Its runs are too short
# for the optimising JIT to pay.
export MAVEN_OPTS='-Daether.connector.resumeDownloads=false -XX:TieredStopAtLevel=1 -XX:+UseSerialGC'
