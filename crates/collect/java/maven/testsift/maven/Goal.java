package testsift.maven;

import java.lang.reflect.Field;

/** The parameters of a configured goal. They differ between versions of a plugin, so a missing one is ignored. */
final class Goal {
    private final Object mojo;

    Goal(Object mojo) {
        this.mojo = mojo;
    }

    Object get(String parameter) {
        Field field = field(parameter);
        try {
            return field == null ? null : field.get(mojo);
        } catch (IllegalAccessException cause) {
            throw new IllegalStateException(cause);
        }
    }

    void set(String parameter, Object value) {
        Field field = field(parameter);
        try {
            if (field != null) {
                field.set(mojo, value);
            }
        } catch (IllegalAccessException cause) {
            throw new IllegalStateException(cause);
        }
    }

    private Field field(String name) {
        for (Class<?> type = mojo.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        return null;
    }
}
