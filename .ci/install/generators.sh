# shellcheck shell=bash
# The test generators: Pynguin with coverage.py, and the Java 8 that EvoSuite 1.0.6 needs.

conda_install java8 'openjdk=8'
export TESTSIFT_JAVA8=$TESTSIFT_TOOLS/java8
# Maven runs on it too, so it must trust the certificates that the system's Java trusts.
[[ ! -f /etc/ssl/certs/java/cacerts ]] ||
    ln -sf /etc/ssl/certs/java/cacerts "$TESTSIFT_JAVA8/jre/lib/security/cacerts"

venv_install pynguin python3 pynguin==0.48.0 coverage==7.18.0 pytest==8.4.2
export TESTSIFT_PYNGUIN_PYTHON=$TESTSIFT_TOOLS/pynguin/bin/python

export TESTSIFT_EVOSUITE_JAR=$TESTSIFT_TOOLS/evosuite/evosuite-master-1.0.6.jar
[[ -f $TESTSIFT_EVOSUITE_JAR ]] || (cd "$TESTSIFT_TOOLS" &&
    mvn -q -B dependency:copy -Dartifact=org.evosuite:evosuite-master:1.0.6 -DoutputDirectory="$TESTSIFT_TOOLS/evosuite")
