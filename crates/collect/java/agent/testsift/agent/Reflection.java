package testsift.agent;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Calls into JUnit, whose version and class loader are the project's. */
final class Reflection {
    private static final ClassValue<Map<String, Method>> METHODS = new ClassValue<Map<String, Method>>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private Reflection() {
    }

    /** Calls the method that the class or interface named {@code owner} declares. */
    static Object call(Object target, String owner, String name, Object... arguments) {
        Method method = METHODS.get(target.getClass())
            .computeIfAbsent(name, key -> method(supertype(target.getClass(), owner), name, arguments.length));
        try {
            return method.invoke(target, arguments);
        } catch (ReflectiveOperationException cause) {
            throw new IllegalStateException(owner + "." + name, cause);
        }
    }

    static Object field(Object target, String owner, String name) {
        try {
            Field field = supertype(target.getClass(), owner).getDeclaredField(name);
            field.setAccessible(true);
            return field.get(target);
        } catch (ReflectiveOperationException cause) {
            throw new IllegalStateException(owner + "." + name, cause);
        }
    }

    static Object create(ClassLoader loader, String className) {
        try {
            return Class.forName(className, true, loader).getConstructor().newInstance();
        } catch (ReflectiveOperationException cause) {
            throw new IllegalStateException(className, cause);
        }
    }

    static boolean is(Object target, String typeName) {
        return target != null && supertype(target.getClass(), typeName) != null;
    }

    private static Class<?> supertype(Class<?> type, String name) {
        if (type == null || type.getName().equals(name)) {
            return type;
        }
        Class<?> found = supertype(type.getSuperclass(), name);
        for (Class<?> implemented : type.getInterfaces()) {
            found = found == null ? supertype(implemented, name) : found;
        }
        return found;
    }

    private static Method method(Class<?> owner, String name, int argumentCount) {
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name) && method.getParameterCount() == argumentCount) {
                method.setAccessible(true);
                return method;
            }
        }
        throw new IllegalStateException(owner.getName() + " has no method " + name);
    }
}
