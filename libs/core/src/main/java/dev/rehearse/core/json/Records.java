package dev.rehearse.core.json;

import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds records that were read from a user's file to their own annotations. */
final class Records {
    private Records() {}

    static void checkWhole(@Nullable Object value) throws IOException {
        if (value instanceof List<?> items) {
            for (Object item : items) {
                if (item == null) {
                    throw new IOException("a list holds null");
                }
                checkWhole(item);
            }
        } else if (value instanceof Record) {
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                Object member = read(component, value);
                if (member == null && !component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                    throw new IOException("'" + component.getName() + "' is missing");
                }
                checkWhole(member);
            }
        }
    }

    private static @Nullable Object read(RecordComponent component, Object holder) {
        try {
            return component.getAccessor().invoke(holder);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
