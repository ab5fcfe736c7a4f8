# shellcheck shell=bash
# Gradle, without the JDK that its package would bring. Maven and a JDK come with the machine.

conda_install gradle --no-deps gradle=9.3.1
export TESTSIFT_GRADLE=$TESTSIFT_TOOLS/gradle/bin/gradle
