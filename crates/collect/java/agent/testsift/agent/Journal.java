package testsift.agent;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * This JVM's file of events, which {@code journal.rs} reads as it grows.
 * An entry is its length, its kind and its fields. It is written at once, so that it outlives a crash.
 */
final class Journal {
    enum Kind {
        OPENED, CLASS, GROUP_STARTED, SET_UP, GROUP_ENDED, TEST_STARTED, RESULT, STRAY, WARNING, CLOSED,
        CHILD_RAN, INITIALIZER_STARTED, INITIALIZER_ENDED
    }

    enum Warning { SIDE_BY_SIDE, NOT_UNDERSTOOD, NOT_MEASURED }

    private final File path;
    private final OutputStream file;

    /** Child JVMs append to their parent's file, which puts their lines between its events. */
    Journal(File path) throws IOException {
        this.path = path;
        file = new FileOutputStream(path, true);
    }

    static Journal create(Path folder) throws IOException {
        // The time makes the files sort in the order in which their JVMs started.
        Journal journal =
            new Journal(File.createTempFile(System.currentTimeMillis() + "-", ".journal", folder.toFile()));
        journal.entry(Kind.OPENED).text(System.getProperty("user.dir"))
            .flag(Boolean.getBoolean("testsift.retries")).write();
        return journal;
    }

    /** The file of the same name with another extension. */
    File beside(String extension) {
        return new File(path.getPath().replaceFirst("journal$", extension));
    }

    Entry entry(Kind kind) {
        return new Entry().number(0).number(kind.ordinal());
    }

    void warn(Warning warning, String detail) {
        entry(Kind.WARNING).number(warning.ordinal()).text(detail).write();
    }

    /** Numbers are big-endian; bytes and UTF-8 text follow their length. */
    final class Entry {
        private final ByteArrayOutputStream content = new ByteArrayOutputStream();

        Entry number(int value) {
            for (int shift = 24; shift >= 0; shift -= 8) {
                content.write(value >>> shift);
            }
            return this;
        }

        Entry wideNumber(long value) {
            return number((int) (value >>> 32)).number((int) value);
        }

        Entry flag(boolean value) {
            return number(value ? 1 : 0);
        }

        Entry bytes(byte[] value) {
            number(value.length);
            content.write(value, 0, value.length);
            return this;
        }

        Entry text(String value) {
            return bytes((value == null ? "" : value).getBytes(StandardCharsets.UTF_8));
        }

        void write() {
            byte[] bytes = content.toByteArray();
            for (int index = 0; index < Integer.BYTES; index++) {
                bytes[index] = (byte) (bytes.length - Integer.BYTES >>> 24 - 8 * index);
            }
            synchronized (file) {
                try {
                    file.write(bytes);
                } catch (IOException cause) {
                    throw new UncheckedIOException(cause);
                }
            }
        }
    }
}
