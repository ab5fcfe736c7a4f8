package testsift.agent;

/** The coverage of the running JVM. */
interface Probes {
    /** What has run since the last call, in JaCoCo's exec format. */
    byte[] take();
}
